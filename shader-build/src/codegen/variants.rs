//! The typed key of a shader's or a pipeline's variants, and the lookup from it.

use super::names::{Case, Ident};
use super::scope::Scope;
use super::shared::{Shared, SharedPath};
use super::struct_names::is_reserved;
use super::writer::{Code, Writer, emit};
use crate::model::{Variant, VariantValue};

/// Like `SKINNED=true QUALITY=LOW`.
pub(super) fn describe(variant: &Variant) -> String {
    let axes: Vec<String> = variant.iter().map(|(name, value)| format!("{name}={value}")).collect();
    axes.join(" ")
}

/// What a key leads to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lookup {
    Shader,
    Pipeline,
}

struct Axis<'a> {
    name: &'a str,
    values: Vec<&'a VariantValue>,
    /// The name of each value in the axis's enum.
    members: Vec<Ident>,
}

pub(super) struct Variants<'a> {
    all: Vec<&'a Variant>,
    axes: Vec<Axis<'a>>,
    /// The name of each variant's module.
    pub modules: Vec<Ident>,
}

impl<'a> Variants<'a> {
    /// Each of `variants` has the same axes.
    pub fn new(variants: impl IntoIterator<Item = &'a Variant>) -> Self {
        let all: Vec<&Variant> = variants.into_iter().collect();
        let mut axes: Vec<Axis> = Vec::new();
        for (name, value) in all.iter().copied().flatten() {
            match axes.iter_mut().find(|axis| axis.name == name) {
                Some(axis) if axis.values.contains(&value) => {}
                Some(axis) => axis.values.push(value),
                None => axes.push(Axis { name, values: vec![value], members: Vec::new() }),
            }
        }
        for axis in &mut axes {
            // Words keep the order of the settings, which may well mean something.
            if !axis
                .values
                .iter()
                .any(|it| matches!(it, VariantValue::Word(_) | VariantValue::Preset(_)))
            {
                axis.values.sort();
            }
            let member = |value: &&VariantValue| match value {
                VariantValue::Integer(number @ 0..) => format!("N{number}"),
                other => word(other),
            };
            let names: Vec<String> = axis.values.iter().map(member).collect();
            axis.members = Case::Title.distinct(&names, |_| false);
        }
        let part = |(name, value): &(String, VariantValue)| match value {
            VariantValue::Bool(true) => name.clone(),
            VariantValue::Bool(false) => format!("no_{name}"),
            VariantValue::Preset(preset) => preset.clone(),
            other => format!("{name}_{}", word(other)),
        };
        let names: Vec<String> = all
            .iter()
            .map(|variant| variant.iter().map(part).collect::<Vec<_>>().join("_"))
            .collect();
        let modules = Case::Snake.distinct(&names, |name| name == "bindings");
        Self { all, axes, modules }
    }

    /// Writes what the variants, whose modules have `scopes`, have in common, and their key.
    pub fn write(&self, out: &mut Writer, scopes: &[Scope], lookup: Lookup, shared: &mut Shared) {
        let mut scope = Scope::common(&scopes.iter().collect::<Vec<_>>());
        scope.structs.retain(|name, _| self.modules.iter().all(|child| child.plain() != name));
        let names: Vec<&str> = self.axes.iter().map(|axis| axis.name).collect();
        let fields = Case::Snake.distinct(&names, |_| false);
        let is_taken = |name: &str| is_reserved(name) || scope.structs.contains_key(name);
        let enums = Case::Title.distinct(&names, is_taken);
        for (axis, name) in self.axes.iter().zip(&enums).filter(|(axis, _)| !axis.is_bool()) {
            scope.items.insert(name.to_string(), axis.add_enum(shared));
        }
        scope.write(out, shared);

        out.gap();
        emit!(out, "/// One value for each axis of the variants.");
        emit!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]");
        out.open("pub struct Variant {");
        for ((axis, field), name) in self.axes.iter().zip(&fields).zip(&enums) {
            emit!(out, "/// The value of {}.", Code(axis.name));
            emit!(out, "pub {field}: {},", if axis.is_bool() { "bool" } else { name.plain() });
        }
        out.close("}");

        let key = |variant: &&Variant| {
            let axes = self.axes.iter().zip(&fields).zip(&enums);
            let values: Vec<String> = axes
                .filter_map(|((axis, field), name)| {
                    let (_, value) = variant.iter().find(|(name, _)| name == axis.name)?;
                    let member = &axis.members[axis.values.iter().position(|it| *it == value)?];
                    Some(match axis.is_bool() {
                        true => format!("{field}: {value}"),
                        false => format!("{field}: {name}::{member}"),
                    })
                })
                .collect();
            format!("Self {{ {} }}", values.join(", "))
        };
        self.write_lookup(out, &self.all.iter().map(key).collect::<Vec<_>>(), lookup);
    }

    fn write_lookup(&self, out: &mut Writer, keys: &[String], lookup: Lookup) {
        const OPTION: &str = "::core::option::Option";
        let method = format!("{lookup:?}").to_lowercase();
        let (constant, ty) = (method.to_uppercase(), format!("::shader_runtime::{lookup:?}"));
        out.gap();
        out.open("impl Variant {");
        emit!(out, "/// Every combination that the settings do not rule out.");
        out.list("pub const ALL: &'static [Self] = &[", keys, "];");
        out.gap();
        emit!(out, "/// The {method} for this combination, unless the settings rule it out.");
        out.open(format_args!("pub const fn get(self) -> {OPTION}<{ty}> {{"));
        out.open(format_args!("{OPTION}::Some(match self {{"));
        for (key, module) in keys.iter().zip(&self.modules) {
            emit!(out, "{key} => {module}::{constant},");
        }
        emit!(out, "_ => return {OPTION}::None,");
        out.close("})");
        out.close("}");
        out.gap();
        emit!(out, "/// The {method} for this combination.");
        emit!(out, "///");
        emit!(out, "/// # Panics");
        emit!(out, "/// If the settings rule it out.");
        emit!(out, "#[track_caller]");
        out.open(format_args!("pub const fn {method}(self) -> {ty} {{"));
        emit!(out, "self.get().expect(\"the settings rule this variant out\")");
        out.close("}");
        out.close("}");
    }
}

fn word(value: &VariantValue) -> String {
    let dash = if matches!(value, VariantValue::Preset(_)) { "_" } else { "minus_" };
    value.to_string().replace('-', dash)
}

impl Axis<'_> {
    fn is_bool(&self) -> bool {
        self.values.iter().all(|value| matches!(value, VariantValue::Bool(_)))
    }

    fn add_enum(&self, shared: &mut Shared) -> SharedPath {
        let name = Case::Title.ident(self.name);
        let mut out = Writer::new(2);
        emit!(out, "/// The values of {}.", Code(self.name));
        emit!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]");
        out.open(format_args!("pub enum {name} {{"));
        for (value, member) in self.values.iter().zip(&self.members) {
            emit!(out, "/// {}.", Code(&value.to_string()));
            emit!(out, "{member},");
        }
        out.close("}");
        out.gap();
        out.open(format_args!("impl {name} {{"));
        let paths: Vec<String> = self.members.iter().map(|it| format!("Self::{it}")).collect();
        emit!(out, "/// Every value.");
        out.list("pub const ALL: &'static [Self] = &[", &paths, "];");
        if self.values.iter().all(|value| matches!(value, VariantValue::Integer(_))) {
            let pairs = || self.values.iter().zip(&paths);
            out.gap();
            emit!(out, "/// The number that the shader sees.");
            out.open("pub const fn value(self) -> i64 {");
            let arms: Vec<String> =
                pairs().map(|(value, path)| format!("{path} => {value}")).collect();
            out.list("match self {", &arms, "}");
            out.close("}");
            out.gap();
            emit!(out, "/// The value with this number, if the settings list it.");
            out.open("pub const fn from_value(value: i64) -> ::core::option::Option<Self> {");
            let arms = pairs().map(|(value, path)| format!("{value} => Some({path})"));
            out.list("match value {", &arms.chain(["_ => None".into()]).collect::<Vec<_>>(), "}");
            out.close("}");
        }
        out.close("}");
        format!("{}::{name}", shared.add(self.name, out))
    }
}
