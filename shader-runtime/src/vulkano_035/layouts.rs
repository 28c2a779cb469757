//! The layouts of sets and pipelines.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use vulkano::descriptor_set::layout::{
    DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo,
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
            if binding.has_immutable_sampler() {
                let sampler =
                    sampler(binding).ok_or_else(|| invalid(binding.name(), NO_SAMPLER))?;
                entry.immutable_samplers.resize(entry.descriptor_count as usize, sampler);
            }
        }
        set_layouts.push(DescriptorSetLayout::new(device.clone(), info)?);
    }
    let push_constant_ranges = push_constant_ranges(layout);
    let info = PipelineLayoutCreateInfo { set_layouts, push_constant_ranges, ..Default::default() };
    PipelineLayout::new(device.clone(), info)
}

/// Describes one set's layout, without flags or immutable samplers, for the caller to add to.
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
    ash::vk::ShaderStageFlags::from_raw(stages.as_raw()).into()
}
