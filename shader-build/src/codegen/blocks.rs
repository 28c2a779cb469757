//! The structs of one module's blocks, and its bindings with them.

use super::forms;
use super::input::HeaderModules;
use super::scope::Scope;
use super::shared::{Shared, SharedPath};
use super::slots::{self, Slot};
use super::struct_names;
use super::types::{Span, Types};
use crate::model::{DescriptorKind, Diagnostic, Reflection};
use crate::settings::RustOptions;

/// What a shader or a shared set declares, once its structs are in the private module.
pub(super) struct Blocks<'a> {
    pub types: Types<'a>,
    /// It has only structs.
    pub scope: Scope,
    pub slots: Vec<Slot>,
    /// The push-constant struct.
    pub push: Option<SharedPath>,
}

pub(super) fn add<'a>(
    reflection: &'a Reflection,
    options: &'a RustOptions,
    homes: &HeaderModules,
    shared: &mut Shared,
) -> Result<Blocks<'a>, Diagnostic> {
    let mut types = Types::new(reflection, options);
    let mut buffer =
        |id, in_uniform, owner: &str| types.block(id, types.buffer_span(id, in_uniform).0, owner);
    let blocks: Vec<Option<usize>> = (reflection.resources.iter())
        .map(|it| Some(buffer(it.block?, it.kind == DescriptorKind::UniformBuffer, &it.name)))
        .collect();
    let records = reflection.shader_records.iter().map(|it| (it.block, &it.name));
    let heaped = reflection.heap_variables.iter().filter_map(|it| Some((it.block?, &it.name)));
    let pointees = reflection.pointees.iter().map(|&id| (id, &reflection[id].name));
    for (id, owner) in records.chain(heaped).chain(pointees) {
        buffer(id, false, owner);
    }
    let push = reflection.push_constants.first().map(|push| {
        let span = Span { start: push.offset, size: push.size, in_uniform: false };
        types.block(push.block, span, &push.name)
    });
    types.define_all()?;
    let paths = struct_names::share(&types, shared);
    forms::add(&types, &paths, options, homes, shared);

    let push = push.map(|node| paths[node].clone());
    let mut scope = Scope::default();
    let names = struct_names::public_names(&types, &paths, push.as_ref());
    scope.structs.extend(names.into_iter().map(|(name, path)| (name.to_string(), path.clone())));
    scope.structs.extend(push.clone().map(|path| ("Push".into(), path)));
    let slots = slots::of_shader(&types, options, |index| Some(paths[blocks[index]?].clone()))?;
    Ok(Blocks { types, scope, slots, push })
}
