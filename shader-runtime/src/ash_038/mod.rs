//! Conversions for [`ash`] 0.38.
//!
//! | To | Use |
//! | --- | --- |
//! | create a device | [`DeviceFeatures`] |
//! | create modules and stages | [`ShaderModules`], or [`module_info`], [`stage_info`] and [`SpecializationInfo`] |
//! | create layouts, pools and sets; bind and push | [`PipelineLayout`], or [`SetLayoutInfo`], [`pool_sizes`] and [`DescriptorWrites`] |
//! | fill a generated set struct | [`Buffer`], [`CombinedImageSampler`] and the rest of [`Ash`] |
//! | describe vertices | [`VertexInput`] |
//! | name objects for debuggers and validation messages | [`DebugNames`] |
//!
//! Where there is a choice, the first creates Vulkan objects, without allocation callbacks, and
//! the others only describe them. Every `vk` structure returned borrows what it points to.

mod allocated_set;
mod debug_names;
mod device;
mod enabled;
mod error;
mod layout;
mod resources;
mod set_layout;
mod slots;
mod stages;
mod structures;
mod support;
mod vertex;
mod writes;

use ash::vk;

pub use allocated_set::AllocatedSet;
pub use debug_names::DebugNames;
pub use device::DeviceFeatures;
pub use error::Error;
pub use layout::PipelineLayout;
pub use resources::{
    Ash, Buffer, CombinedImageSampler, InputAttachment, SampledImage, StorageImage,
};
pub use set_layout::{LayoutOptions, SetLayoutInfo, pool_sizes};
pub use stages::{ShaderModules, SpecializationInfo, module_info, stage_info};
pub use vertex::VertexInput;
pub use writes::DescriptorWrites;

use crate::{Format, PushConstantRange, Stage, Stages};

impl From<Stages> for vk::ShaderStageFlags {
    fn from(stages: Stages) -> Self {
        Self::from_raw(stages.as_raw())
    }
}

impl From<Stage> for vk::ShaderStageFlags {
    fn from(stage: Stage) -> Self {
        stage.mask().into()
    }
}

impl From<Format> for vk::Format {
    fn from(format: Format) -> Self {
        Self::from_raw(format.as_raw())
    }
}

impl From<PushConstantRange> for vk::PushConstantRange {
    fn from(range: PushConstantRange) -> Self {
        Self { stage_flags: range.stages.into(), offset: range.offset, size: range.size }
    }
}
