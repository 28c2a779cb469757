//! The struct `Specialization`.

use super::names::Case;
use super::shared::Shared;
use super::values::{scalar_type, scalar_value};
use super::writer::{Code, Literal, emit};
use crate::model::{SpecConstant, Stage};

/// An expression for each constant's map entry, and the size of their data.
pub(super) fn entries(constants: &[SpecConstant]) -> (Vec<String>, u32) {
    let mut end = 0_u32;
    let entry = |SpecConstant { name, id, scalar, default }: &SpecConstant| {
        let offset = end.next_multiple_of(scalar.size());
        end = offset + scalar.size();
        let default = value(scalar_type(*scalar), &scalar_value(*scalar, *default));
        format!("rt::spec_constant({}, {id}, {offset}, {default})", Literal(name))
    };
    (constants.iter().map(entry).collect(), end)
}

fn value(rust_type: &str, value: &str) -> String {
    format!("rt::SpecValue::{}({value})", Case::Camel.ident(rust_type.trim_start_matches("rt::")))
}

/// Adds the module that holds `Specialization` and `CONSTANTS`, and returns its name.
pub(super) fn add(constants: &[SpecConstant], shared: &mut Shared) -> String {
    add_named(constants, &Vec::from_iter(constants.iter().map(|it| it.name.clone())), shared)
}

/// As [`add`], for the constants of all `stages`. Those that differ in anything but have one name get
/// their first stage's name after it.
pub(super) fn add_merged(
    stages: &[(Stage, &[SpecConstant])],
    shared: &mut Shared,
) -> Option<String> {
    let mut all: Vec<(&SpecConstant, Stage)> = Vec::new();
    for (constant, stage) in
        stages.iter().flat_map(|(stage, own)| own.iter().map(|it| (it, *stage)))
    {
        all.extend(all.iter().all(|known| known.0 != constant).then_some((constant, stage)));
    }
    all.sort_by_key(|(constant, _)| constant.id);
    let name = |(constant, stage): &(&SpecConstant, Stage)| {
        let is_ambiguous =
            all.iter().any(|other| other.0.name == constant.name && other.1 != *stage);
        if is_ambiguous {
            format!("{}_{}", constant.name, stage.name())
        } else {
            constant.name.clone()
        }
    };
    let constants = Vec::from_iter(all.iter().map(|it| it.0.clone()));
    (!all.is_empty()).then(|| add_named(&constants, &Vec::from_iter(all.iter().map(name)), shared))
}

fn add_named(constants: &[SpecConstant], names: &[String], shared: &mut Shared) -> String {
    let fields = Case::Snake.distinct(names, |_| false);
    let (entries, size) = entries(constants);
    let (mut defaults, mut values) = (Vec::new(), Vec::new());

    let mut out = Shared::body();
    out.list("pub const CONSTANTS: &[rt::SpecConstant] = &[", &entries, "];");
    out.gap();
    emit!(out, "/// The specialization constants. `Default` gives the shader's own values.");
    emit!(out, "#[derive(Clone, Copy, Debug, PartialEq)]");
    out.open("pub struct Specialization {");
    for (SpecConstant { name, id, scalar, default }, field) in constants.iter().zip(&fields) {
        let (ty, default) = (scalar_type(*scalar), scalar_value(*scalar, *default));
        let declaration = format!("{} {name}", scalar.describe(1, 1));
        emit!(out, "/// {}, with the id {id} and the default `{default}`.", Code(&declaration));
        emit!(out, "pub {field}: {ty},");
        defaults.push(format!("{field}: {default}"));
        values.push(value(ty, &format!("self.{field}")));
    }
    out.close("}");
    out.gap();
    out.open("impl Specialization {");
    emit!(out, "/// The shader's own values.");
    out.list("pub const DEFAULT: Self = Self {", &defaults, "};");
    out.close("}");
    out.gap();
    out.open("impl Default for Specialization {");
    emit!(out, "fn default() -> Self {{ Self::DEFAULT }}");
    out.close("}");
    out.gap();
    out.open("impl rt::Specialize for Specialization {");
    emit!(out, "const CONSTANTS: &'static [rt::SpecConstant] = CONSTANTS;");
    emit!(out, "type Data = [u8; {size}];");
    out.gap();
    out.open("fn data(&self) -> Self::Data {");
    out.list("rt::spec_data(CONSTANTS, &[", &values, "])");
    out.close("}");
    out.close("}");
    shared.add("specialization", out)
}
