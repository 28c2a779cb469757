//! The layouts of sets and pipelines.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use vulkano::descriptor_set::layout::{
    DescriptorBindingFlags, DescriptorSetLayout, DescriptorSetLayoutBinding,
    DescriptorSetLayoutCreateInfo,
};
use vulkano::device::Device;
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::layout::{PipelineLayout, PipelineLayoutCreateInfo, PushConstantRange};
use vulkano::shader::ShaderStages;
use vulkano::{Validated, ValidationError, VulkanError};

use super::invalid;
use crate::{Binding, Layout, SetLayout, Stages};

/// Creates a pipeline layout and the layouts of its sets, the empty ones in between included.
///
/// A runtime-sized array may be partly filled if the device has `descriptor_binding_partially_bound`.
///
/// # Errors
/// Those of [`set_layout_info`] and vulkano's own. A binding with an immutable sampler is one too:
/// use [`pipeline_layout_with_samplers`].
pub fn pipeline_layout<'a>(
    device: &Arc<Device>,
    layout: impl Into<Layout<'a>>,
) -> Result<Arc<PipelineLayout>, Validated<VulkanError>> {
    pipeline_layout_with_samplers(device, layout, |_| None)
}

/// As [`pipeline_layout`]. `sampler` is asked for each binding that has an immutable one.
///
/// # Errors
/// Those of [`set_layout_info`] and vulkano's own, and if `sampler` gives `None`.
pub fn pipeline_layout_with_samplers<'a>(
    device: &Arc<Device>,
    layout: impl Into<Layout<'a>>,
    mut sampler: impl FnMut(&Binding) -> Option<Arc<Sampler>>,
) -> Result<Arc<PipelineLayout>, Validated<VulkanError>> {
    const NO_SAMPLER: &str = "has an immutable sampler: give it to `pipeline_layout_with_samplers`";
    let layout = layout.into();
    let mut set_layouts = Vec::new();
    for set in layout.sets() {
        let mut info = set_layout_info(set)?;
        // Both are in the order of the numbers.
        for (binding, entry) in set.bindings().iter().zip(info.bindings.values_mut()) {
            entry.stages = stages_on(device, binding.stages());
            if binding.is_runtime_sized()
                && device.enabled_features().descriptor_binding_partially_bound
            {
                entry.binding_flags = DescriptorBindingFlags::PARTIALLY_BOUND;
            }
            if binding.has_immutable_sampler() {
                let sampler =
                    sampler(binding).ok_or_else(|| invalid(binding.name(), NO_SAMPLER))?;
                entry.immutable_samplers.resize(entry.descriptor_count as usize, sampler);
            }
        }
        set_layouts.push(DescriptorSetLayout::new(device.clone(), info)?);
    }
    let mut push_constant_ranges = push_constant_ranges(layout);
    for (range, own) in push_constant_ranges.iter_mut().zip(layout.push_constant_ranges()) {
        range.stages = stages_on(device, own.stages);
    }
    let info = PipelineLayoutCreateInfo { set_layouts, push_constant_ranges, ..Default::default() };
    PipelineLayout::new(device.clone(), info)
}

/// Describes one set's layout, without flags or immutable samplers, for the caller to add to.
///
/// vulkano has no mask for all stages, so [`Stages::ALL`] gives those that need no extension.
///
/// # Errors
/// For a runtime-sized array without a capacity, and a kind of descriptor that vulkano lacks.
pub fn set_layout_info(
    set: SetLayout<'_>,
) -> Result<DescriptorSetLayoutCreateInfo, Box<ValidationError>> {
    const NO_CAPACITY: &str = "is an array without a length: give it a `capacity` in the \
                               `bindings` setting, or use `Binding::with_capacity`";
    let mut info = DescriptorSetLayoutCreateInfo::default();
    for binding in set.bindings() {
        let (name, kind) = (binding.name(), binding.kind());
        let ty = binding.descriptor_type().map(ash::vk::DescriptorType::from_raw);
        let ty = ty.and_then(|ty| ty.try_into().ok());
        let ty = ty.ok_or_else(|| invalid(name, format!("is a {kind:?}, which vulkano lacks")))?;
        let entry = DescriptorSetLayoutBinding {
            descriptor_count: binding.count().ok_or_else(|| invalid(name, NO_CAPACITY))?,
            stages: stages(binding.stages()),
            ..DescriptorSetLayoutBinding::descriptor_type(ty)
        };
        info.bindings.insert(binding.binding(), entry);
    }
    Ok(info)
}

/// The push-constant ranges of a pipeline layout.
pub fn push_constant_ranges(layout: Layout<'_>) -> Vec<PushConstantRange> {
    let convert = |range: &crate::PushConstantRange| PushConstantRange {
        stages: stages(range.stages),
        offset: range.offset,
        size: range.size,
    };
    layout.push_constant_ranges().iter().map(convert).collect()
}

fn stages(stages: Stages) -> ShaderStages {
    // Vulkan's `ALL_GRAPHICS` and `COMPUTE`.
    let raw = if stages == Stages::ALL { 0x3F } else { stages.as_raw() };
    ash::vk::ShaderStageFlags::from_raw(raw).into()
}

/// As [`stages`], and for all stages also those of the device's extensions.
fn stages_on(device: &Device, wanted: Stages) -> ShaderStages {
    let (has, mut all) = (device.enabled_extensions(), stages(wanted));
    if wanted == Stages::ALL && (has.ext_mesh_shader || has.nv_mesh_shader) {
        all |= ShaderStages::TASK | ShaderStages::MESH;
    }
    if wanted == Stages::ALL && (has.khr_ray_tracing_pipeline || has.nv_ray_tracing) {
        all |= (ShaderStages::RAYGEN | ShaderStages::MISS | ShaderStages::CALLABLE)
            | (ShaderStages::ANY_HIT | ShaderStages::CLOSEST_HIT | ShaderStages::INTERSECTION);
    }
    all
}
