//! Reads what a device was created with.

use alloc::vec::Vec;

use ash::vk;

use super::DeviceFeatures;
use super::slots::{self, Slot};
use super::support::{holds, member_of};
use crate::{DeviceExtension, EnabledFeatures, Requirement};

impl From<&DeviceFeatures> for EnabledFeatures {
    fn from(features: &DeviceFeatures) -> Self {
        let (version, extensions) = (features.version, Vec::from(features.extensions()));
        let (chain, properties) = (features.structures.clone(), features.properties.clone());
        Self::of_vulkan(move |need| {
            let has_extension = |it: &DeviceExtension| {
                extensions.contains(&it.name_c_str())
                    || it.core_version().is_some_and(|core| version >= core)
            };
            let property = |name: &str| member_of(&properties, slots::property(name)?.0);
            let has_bits = |value: Option<u32>, bits| value.is_some_and(|it| it & bits == bits);
            match need {
                Requirement::Version(major, minor) => version >= (major, minor),
                Requirement::Extension(extension) => has_extension(extension),
                Requirement::Feature(feature) => {
                    let is_set = |slot: Slot| member_of(&chain, slot) == Some(vk::TRUE);
                    // The program may name the extension's structure or the version's.
                    [(1, 1), version]
                        .into_iter()
                        .filter_map(|it| slots::feature(feature, it))
                        .any(is_set)
                }
                Requirement::SubgroupOperations(bits) => {
                    has_bits(property("supportedOperations"), bits)
                }
                Requirement::SubgroupStage(stage) => {
                    has_bits(property("supportedStages"), stage.mask().as_raw())
                }
                Requirement::ExtensionStage(extension, stage) => {
                    let slot = slots::supported_stages(extension);
                    has_bits(slot.and_then(|it| member_of(&properties, it)), stage.mask().as_raw())
                }
                Requirement::Property(text) => holds(text, property),
                _ => false,
            }
        })
    }
}
