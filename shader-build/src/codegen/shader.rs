//! Everything of one entry point in one variant.

use std::borrow::Cow;

use super::block_rules::block_layout;
use super::blocks::{self, Blocks};
use super::push::{self, ShaderPush};
use super::scope::Scope;
use super::sets::WrittenSet;
use super::shared::{SHARED, Shared, SharedPath, spirv_name};
use super::slots::{self, Slot};
use super::types::Types;
use super::values::formula;
use super::writer::{Literal, Writer, emit};
use super::{JobView, UnitView, sets, specialization, translations, variants, vertex};
use crate::model::{Diagnostic, EntryPoint, Length, Reflection, Resource, Stage, Variable};

/// A job, seen from one of its entry points.
pub(super) struct Shader<'a> {
    pub unit: &'a UnitView<'a>,
    pub job: &'a JobView<'a>,
    /// The position of the entry point in the job's module.
    pub position: usize,
    /// It has that entry point alone.
    pub reflection: Cow<'a, Reflection>,
}

/// A shader's items, once their types are in the shared module.
pub(super) struct Items {
    pub scope: Scope,
    pub slots: Vec<Slot>,
    pub push: ShaderPush,
    /// An expression for the range of `push-range`.
    shared_push: Option<String>,
    /// Expressions for its bindings and for its specialization constants.
    bindings: Vec<String>,
    constants: Option<String>,
}

impl Shader<'_> {
    pub fn entry(&self) -> &EntryPoint {
        &self.reflection.entry_points[0]
    }

    /// `sets` are its job's shared ones.
    pub fn items(&self, sets: &[&WrittenSet], shared: &mut Shared) -> Result<Items, Diagnostic> {
        let (reflection, options) = (&*self.reflection, self.unit.options);
        let Blocks { mut types, mut scope, slots, push } =
            blocks::add(reflection, options, &self.job.homes, shared)?;
        if let Some((path, own)) = push.clone().zip(reflection.push_constants.first())
            && !options.types.contains_key(&reflection[own.block].name)
        {
            shared.structs.pushes.insert((path, own.offset, self.entry().stage));
        }
        let slots = sets::with_shared(slots, sets);
        let bindings = sets::paths(&sets::add(&slots, sets, &mut scope, shared));
        if self.entry().stage == Stage::Vertex
            && let Some(path) = vertex::add(&mut types, options, shared)?
        {
            scope.items.insert("Vertex".into(), path);
        }
        let constants = (!reflection.spec_constants.is_empty()).then(|| {
            let module = specialization::add(&reflection.spec_constants, shared);
            scope.items.insert("Specialization".into(), format!("{module}::Specialization"));
            format!("{SHARED}::{module}::CONSTANTS")
        });
        scope.workgroup_size = self.workgroup_size();
        let (push, shared_push) = self.push(push)?;
        Ok(Items { scope, slots, push, shared_push, bindings, constants })
    }

    fn push(&self, path: Option<SharedPath>) -> Result<(ShaderPush, Option<String>), Diagnostic> {
        let own = self.reflection.push_constants.first().filter(|push| push.size > 0);
        let push = ShaderPush {
            file: self.unit.file.into(),
            stage: self.entry().stage,
            own: own.map(|it| (it.offset, it.offset + it.size, it.name.clone())),
            path,
            shared: self.unit.options.push_range.clone(),
        };
        push::shared_range(&[&push]).map(|range| (push, range))
    }

    fn workgroup_size(&self) -> Option<[u32; 3]> {
        let sides = self.entry().workgroup_size.as_ref()?;
        Some(sides.each_ref().map(|side| side.value().unwrap_or(1)))
    }

    /// Writes its `SHADER`. `recipe` is the name of its group's.
    pub fn write(&self, out: &mut Writer, items: &Items, recipe: &str) {
        out.gap();
        emit!(out, "/// The SPIR-V and its reflection.");
        out.open("pub const SHADER: rt::Shader = rt::shader(");
        emit!(out, "{SHARED}::{},", spirv_name(self.job.spirv));
        let recipe = format!("rt::recipe!({SHARED}::{recipe})");
        self.write_info(out, items, &recipe);
        out.close(");");
    }

    /// The second argument of `rt::shader`, referring to no other item.
    pub fn inline_info(&self, sets: &[&WrittenSet], recipe: &str) -> Result<String, Diagnostic> {
        let types = Types::new(&self.reflection, self.unit.options);
        let slots = sets::with_shared(slots::of_shader(&types, self.unit.options, |_| None)?, sets);
        let bindings: Vec<String> = slots.iter().map(Slot::expression).collect();
        let (entries, _) = specialization::entries(&self.reflection.spec_constants);
        let constants = (!entries.is_empty()).then(|| format!("&[{}]", entries.join(", ")));
        let mut out = Writer::new(0);
        let recipe = format!("rt::recipe!({})", Literal(recipe));
        let (scope, (push, shared_push)) = (Scope::default(), self.push(None)?);
        self.write_info(
            &mut out,
            &Items { scope, slots, push, shared_push, bindings, constants },
            &recipe,
        );
        Ok(out.finish())
    }

    fn write_info(&self, out: &mut Writer, items: &Items, recipe: &str) {
        let (reflection, entry) = (&*self.reflection, self.entry());
        out.open(format_args!(
            "&rt::info({}, rt::Stage::{:?})",
            Literal(self.unit.file),
            entry.stage
        ));
        if entry.name != "main" {
            emit!(out, ".entry_point(c{})", Literal(&entry.name));
        }
        let owner = self.unit.pipeline.map(|name| format!(" pipeline={name}")).unwrap_or_default();
        let variant = variants::describe(self.job.variant) + &owner;
        if !variant.is_empty() {
            emit!(out, ".variant({})", Literal(variant.trim_start()));
        }
        let mut list = |method: &str, items: &[String]| {
            if !items.is_empty() {
                out.list(&format!(".{method}(&["), items, "])");
            }
        };
        list("bindings", &items.bindings);
        let is_used = |slot: &Slot| {
            let is_here = |it: &&Resource| (it.set, it.binding) == slot.place();
            reflection.resources.iter().filter(is_here).any(|it| !it.used_by.is_empty())
        };
        let unused = items.slots.iter().enumerate().filter(|(_, slot)| !is_used(slot));
        list("unused", &unused.map(|(index, _)| index.to_string()).collect::<Vec<_>>());
        list("inputs", &entry.inputs.iter().map(variable).collect::<Vec<_>>());
        list("outputs", &entry.outputs.iter().map(variable).collect::<Vec<_>>());
        let extensions = reflection.extensions.iter().map(|name| Literal(name).to_string());
        list("extensions", &extensions.collect::<Vec<_>>());
        let capabilities: Vec<u32> = reflection.capabilities.iter().map(|it| it.number).collect();
        // The runtime starts from `Shader` alone.
        if capabilities != [1] {
            emit!(out, ".capabilities(&{capabilities:?})");
        }
        if let Some(push) = reflection.push_constants.first().filter(|push| push.size > 0) {
            emit!(out, ".push({}, {})", push.offset, push.size);
        }
        if let Some(range) = &items.shared_push {
            emit!(out, ".shared_push({range})");
        }
        if let Some(ids) = push::only_structs(&[&items.push], !self.job.sets.is_empty()) {
            emit!(out, ".only_pushing({ids})");
        }
        if let Some(constants) = &items.constants {
            emit!(out, ".constants({constants})");
        }
        if let (Some(sides), Some(size)) = (&entry.workgroup_size, self.workgroup_size()) {
            if sides.iter().all(|side| matches!(side, Length::Fixed(_))) {
                emit!(out, ".workgroup({size:?})");
            } else {
                let sides: Vec<String> = sides.iter().filter_map(formula).collect();
                out.list(".specialized_workgroup([", &sides, "])");
            }
        }
        if let Some(rules) = block_layout(reflection) {
            emit!(out, ".block_layout(rt::BlockLayout::{rules})");
        }
        translations::write(out, self.job.translations, self.position);
        emit!(out, ".recipe({recipe}, {}),", self.job.index);
        out.dedent();
    }
}

fn variable(variable: &Variable) -> String {
    let Variable { name, location, scalar, rows, component, index, .. } = variable;
    let text =
        format!("rt::variable({}, {location}, rt::Scalar::{scalar:?}, {rows})", Literal(name));
    match (variable.vectors(), component, index) {
        (1, 0, 0) => text,
        (vectors, ..) => format!("rt::variable_part({text}, {vectors}, {component}, {index})"),
    }
}
