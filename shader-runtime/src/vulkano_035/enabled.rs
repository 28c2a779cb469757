//! Reads what a device has turned on.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ash::vk;
use vulkano::device::Device;

use crate::{DeviceExtension, EnabledFeatures, Requirement};

impl From<&Device> for EnabledFeatures {
    fn from(device: &Device) -> Self {
        let version = (device.api_version().major, device.api_version().minor);
        let all = device.enabled_features().into_iter().chain(*device.enabled_extensions());
        let names = Vec::from_iter(all.filter(|(_, is_on)| *is_on).map(|(name, _)| name));
        let properties = device.physical_device().properties();
        let operations = vk::SubgroupFeatureFlags::from(
            properties.subgroup_supported_operations.unwrap_or_default(),
        );
        let stages =
            vk::ShaderStageFlags::from(properties.subgroup_supported_stages.unwrap_or_default());
        Self::of_vulkan(move |need| {
            let has_extension = |it: &DeviceExtension| {
                names.contains(&it.name()) || it.core_version().is_some_and(|core| version >= core)
            };
            match need {
                Requirement::Version(major, minor) => version >= (major, minor),
                Requirement::Extension(extension) => has_extension(extension),
                // Two extensions may have features of one name.
                Requirement::Feature(it) => {
                    names.contains(&it.name()) && it.extension().is_none_or(has_extension)
                }
                Requirement::SubgroupOperations(bits) => operations.as_raw() & bits == bits,
                Requirement::SubgroupStage(stage) => stages.as_raw() & stage.mask().as_raw() != 0,
                _ => false,
            }
        })
    }
}

impl From<&Arc<Device>> for EnabledFeatures {
    fn from(device: &Arc<Device>) -> Self {
        Self::from(&**device)
    }
}
