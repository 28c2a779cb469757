//! What shaders need from a device.

use alloc::format;
use core::borrow::Borrow;

use wgpu::{BindingType, Features, Limits, StorageTextureAccess, TextureFormatFeatureFlags};

use super::layouts::{binding_type, count, immediate_size};
use super::module::{declarations, decorations, spells};
use super::{DEBUG_PRINTF, web, wgpu};
use crate::{Binding, DescriptorKind, EnabledFeatures, Scalar, Shader, Stage};

/// The features that a device needs for all of `shaders`, such as the generated `ALL`.
///
/// One can be told only for a source in WGSL: an array of textures whose index differs between
/// invocations also needs `SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING`.
pub fn required_features(shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Features {
    let own = |shader: &Shader| of_code(shader, shader.spirv());
    shaders.into_iter().fold(Features::empty(), |all, shader| all | own(shader.borrow()))
}

impl From<&wgpu::Device> for EnabledFeatures {
    fn from(device: &wgpu::Device) -> Self {
        let features = device.features();
        let mut enabled = Self::new(move |edit| {
            let needed = of_code(edit.built, edit.words);
            let lacking = needed - required_features([edit.built]) - features;
            lacking.iter_names().map(|(name, _)| format!("wgpu's Features::{name}")).collect()
        });
        enabled.backend = Some(device.adapter_info().backend.to_str());
        enabled
    }
}

/// `limits`, raised to what the push constants, groups and binding arrays of `shaders` need.
///
/// An array without a length counts with the `capacity` that the settings give it.
pub fn required_limits(
    shaders: impl IntoIterator<Item: Borrow<Shader>>,
    mut limits: Limits,
) -> Limits {
    let raise = |limit: &mut u32, needed: u32| *limit = needed.max(*limit);
    for shader in shaders {
        let layout = shader.borrow().layout();
        let elements = |only_samplers: bool| {
            let arrays = layout.bindings().iter().filter(|binding| binding.is_array());
            let counted =
                arrays.filter(|it| !only_samplers || it.kind() == DescriptorKind::Sampler);
            counted.filter_map(|it| count(it, layout.set(it.set()))).fold(0, u32::saturating_add)
        };
        raise(&mut limits.max_immediate_size, immediate_size(layout));
        raise(&mut limits.max_bind_groups, layout.set_count());
        if web::has_push_buffer(layout) {
            raise(&mut limits.max_bind_groups, web::PUSH_GROUP + 1);
        }
        raise(&mut limits.max_binding_array_elements_per_shader_stage, elements(false));
        raise(&mut limits.max_binding_array_sampler_elements_per_shader_stage, elements(true));
    }
    limits
}

/// `words` are the shader's, or an edit of them.
fn of_code(shader: &Shader, words: &[u32]) -> Features {
    const OP_CAPABILITY: u32 = 17;
    const OP_EXECUTION_MODE: u32 = 16;
    const EARLY_FRAGMENT_TESTS: u32 = 9;
    const DEPTH_GREATER: u32 = 14;
    const DEPTH_UNCHANGED: u32 = 16;

    let declared = declarations(words).filter(|it| it.0 == OP_CAPABILITY).flat_map(|it| it.1);
    let mut features = (shader.capabilities().iter().chain(declared))
        .map(|&capability| of_capability(capability, shader.stage()))
        .chain(decorations(words).map(of_decoration))
        .chain(shader.bindings().iter().map(|binding| of_binding(binding, shader)))
        .fold(Features::empty(), Features::union);
    let tests_early = declarations(words).any(|instruction| {
        matches!(
            instruction,
            (OP_EXECUTION_MODE, [_, EARLY_FRAGMENT_TESTS | DEPTH_GREATER..=DEPTH_UNCHANGED])
        )
    });
    features.set(Features::SHADER_EARLY_DEPTH_TEST, tests_early);
    features.set(DEBUG_PRINTF, declarations(words).any(imports_printf));
    features.set(Features::IMMEDIATES, immediate_size(shader.layout()) > 0);
    let has_doubles = shader.inputs().iter().any(|input| input.scalar() == Scalar::F64);
    features.set(Features::VERTEX_ATTRIBUTE_64BIT, has_doubles && shader.stage() == Stage::Vertex);
    features
}

fn imports_printf(instruction: (u32, &[u32])) -> bool {
    const OP_EXT_INST_IMPORT: u32 = 11;
    matches!(instruction, (OP_EXT_INST_IMPORT, [_, name @ ..]) if spells(name, "NonSemantic.DebugPrintf"))
}

fn of_capability(capability: u32, stage: Stage) -> Features {
    const FLOAT16: u32 = 9;
    const FLOAT64: u32 = 10;
    const INT64: u32 = 11;
    const INT64_ATOMICS: u32 = 12;
    const INT16: u32 = 22;
    const CLIP_DISTANCE: u32 = 32;
    const FIRST_SUBGROUP: u32 = 61;
    const LAST_SUBGROUP: u32 = 68;
    const MULTI_VIEW: u32 = 4439;
    const FRAGMENT_BARYCENTRIC: u32 = 5284;
    const SHADER_NON_UNIFORM: u32 = 5301;
    const ATOMIC_FLOAT32_ADD: u32 = 6033;
    match capability {
        FLOAT16 => Features::SHADER_F16,
        FLOAT64 => Features::SHADER_F64,
        INT64 => Features::SHADER_INT64,
        INT64_ATOMICS => Features::SHADER_INT64_ATOMIC_ALL_OPS,
        INT16 => Features::SHADER_I16,
        CLIP_DISTANCE => Features::CLIP_DISTANCES,
        FIRST_SUBGROUP..=LAST_SUBGROUP if stage == Stage::Vertex => {
            Features::SUBGROUP | Features::SUBGROUP_VERTEX
        }
        FIRST_SUBGROUP..=LAST_SUBGROUP => Features::SUBGROUP,
        MULTI_VIEW => Features::MULTIVIEW,
        FRAGMENT_BARYCENTRIC => Features::SHADER_BARYCENTRICS,
        SHADER_NON_UNIFORM => {
            Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
        }
        ATOMIC_FLOAT32_ADD => Features::SHADER_FLOAT32_ATOMIC,
        _ => Features::empty(),
    }
}

fn of_decoration(decoration: &[u32]) -> Features {
    const BUILT_IN: u32 = 11;
    const PRIMITIVE_ID: u32 = 7;
    const DRAW_INDEX: u32 = 4426;
    const VOLATILE: u32 = 21;
    const COHERENT: u32 = 23;
    const INDEX: u32 = 32;
    const PER_VERTEX: u32 = 5285;
    match decoration {
        [BUILT_IN, PRIMITIVE_ID] => Features::PRIMITIVE_INDEX,
        [BUILT_IN, DRAW_INDEX] => Features::SHADER_DRAW_INDEX,
        [VOLATILE] => Features::MEMORY_DECORATION_VOLATILE,
        [COHERENT] => Features::MEMORY_DECORATION_COHERENT,
        [INDEX, _] => Features::DUAL_SOURCE_BLENDING,
        [PER_VERTEX] => Features::SHADER_PER_VERTEX,
        _ => Features::empty(),
    }
}

fn of_binding(binding: &Binding, shader: &Shader) -> Features {
    let mut features = Features::empty();
    let is_in_vertex = binding.stages().contains(Stage::Vertex.mask());
    features.set(Features::VERTEX_WRITABLE_STORAGE, is_in_vertex && binding.is_writable());
    features.set(Features::TEXTURE_BINDING_ARRAY, binding.is_array());
    let ty = binding_type(binding, shader.layout().set(binding.set()));
    if let Ok(BindingType::StorageTexture { access, format, .. }) = ty {
        let needed = match access {
            StorageTextureAccess::ReadOnly => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
            StorageTextureAccess::WriteOnly => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
            _ => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
        };
        let is_portable = format.guaranteed_format_features(features).flags.contains(needed);
        features.set(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !is_portable);
        features.set(Features::STORAGE_RESOURCE_BINDING_ARRAY, binding.is_array());
        features |= format.required_features();
    }
    features
}
