//! What the stage, the blocks, the bindings and the outputs need, which no capability says.

use alloc::vec::Vec;

use super::module::Module;
use super::{Requirement, of_capability, op, table};
use crate::{Binding, BlockLayout, DescriptorKind, Shader, Stage, Stages};

// Decorations.
const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;

pub(super) fn scan(
    shader: &Shader,
    borrowed: &[(Binding, bool)],
    module: &Module,
    all: &mut Vec<Requirement>,
) {
    let declares = |extension| module.extensions.contains(&extension);
    all.extend(match (shader.stage(), declares("SPV_NV_mesh_shader")) {
        (Stage::Task, false) => Some(table::TASK),
        (Stage::Mesh, false) => Some(table::MESH),
        (Stage::Task, true) => Some(table::TASK_NV),
        (Stage::Mesh, true) => Some(table::MESH_NV),
        _ => None,
    });
    match shader.block_layout() {
        BlockLayout::Standard => {}
        BlockLayout::Relaxed => all.push(table::RELAXED_LAYOUT),
        BlockLayout::UniformStd430 => all.extend([table::RELAXED_LAYOUT, table::UNIFORM_STD430]),
        BlockLayout::Scalar => all.push(table::SCALAR_LAYOUT),
    }
    let before_rasterizer = Stages::VERTEX
        | Stages::TESSELLATION_CONTROL
        | Stages::TESSELLATION_EVALUATION
        | Stages::GEOMETRY;
    let own = shader.bindings().iter().flat_map(|own| [own].into_iter().chain(own.aliases()));
    let bindings =
        Vec::from_iter(own.map(|it| (*it, it.is_writable())).chain(borrowed.iter().copied()));
    for &(binding, is_writable) in &bindings {
        if is_writable && shader.stage() == Stage::Fragment {
            all.push(table::FRAGMENT_STORES);
        }
        if is_writable && before_rasterizer.contains(shader.stage().mask()) {
            all.push(table::VERTEX_STORES);
        }
        if binding.is_runtime_sized() {
            all.push(table::PARTIALLY_BOUND);
        }
        if binding.kind() == DescriptorKind::Mutable {
            all.push(table::MUTABLE_DESCRIPTORS);
        }
    }
    dynamic_indexing(&bindings, module, all);
    if shader.outputs().iter().any(|output| output.blend_index() > 0) {
        all.push(table::DUAL_SOURCE_BLEND);
    }
}

/// Compilers leave out the capabilities for indexing descriptors with a variable.
fn dynamic_indexing(bindings: &[(Binding, bool)], module: &Module, all: &mut Vec<Requirement>) {
    for instruction in module.instructions() {
        if let (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, &[_, _, base, index, ..]) =
            instruction
            && let Some(&[binding]) = module.decoration(base, BINDING)
            && let set = module.decoration(base, DESCRIPTOR_SET).and_then(<[u32]>::first)
            && let place = (set.copied().unwrap_or(0), binding)
            && let Some(binding) =
                bindings.iter().map(|it| &it.0).find(|it| (it.set(), it.binding()) == place)
            && binding.is_array()
            && !module.is_constant(index)
            && let Some(capability) = indexing_capability(binding.kind())
        {
            all.extend(of_capability(capability, module).unwrap_or_default());
        }
    }
}

/// The capability `..ArrayDynamicIndexing` for `kind`.
fn indexing_capability(kind: DescriptorKind) -> Option<u32> {
    use DescriptorKind::*;
    Some(match kind {
        UniformBuffer => 28,
        Sampler | SampledImage | CombinedImageSampler => 29,
        StorageBuffer => 30,
        StorageImage => 31,
        InputAttachment => 5303,
        UniformTexelBuffer => 5304,
        StorageTexelBuffer => 5305,
        _ => return None,
    })
}
