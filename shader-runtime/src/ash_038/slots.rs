//! Finds each device feature and property in its structure.

use ash::vk;

use super::structures::{FEATURES, PROPERTIES, Row, VERSIONS};
use crate::{DeviceExtension, DeviceFeature};

/// 32 bits in a structure of a `pNext` chain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub s_type: vk::StructureType,
    /// Of the whole structure, without any padding at its end.
    pub size: usize,
    pub offset: usize,
}

impl Row {
    fn slot(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Slot> {
        let Row(_, s_type, members) = *self;
        let after = |count: usize| size_of::<vk::BaseOutStructure>() + count * size_of::<u32>();
        Some(Slot {
            s_type: vk::StructureType::from_raw(s_type),
            size: after(members.split(' ').count()),
            offset: after(members.split(' ').position(is_wanted)?),
        })
    }
}

/// Where `feature` belongs in Vulkan `version`.
///
/// A chain may not hold both a version's structure and one that it gathers, so the version's is
/// used wherever it exists. Even the one for 1.1's features exists only from 1.2 on.
pub(super) fn feature(feature: DeviceFeature, version: (u32, u32)) -> Option<Slot> {
    let core = feature.core_version().filter(|&core| core == (1, 0) || version >= core.max((1, 2)));
    let gathered = core.and_then(|(_, minor)| VERSIONS.get(minor as usize));
    let own = FEATURES.iter().filter(|row| row.0 == feature.extension());
    gathered.into_iter().chain(own).find_map(|row| row.slot(|name| name == feature.name()))
}

/// Where the property `name` is, and the extension that brings it.
pub(super) fn property(name: &str) -> Option<(Slot, Option<&'static DeviceExtension>)> {
    PROPERTIES.iter().find_map(|row| Some((row.slot(|member| member == name)?, row.0)))
}

/// The start of each structure of properties, and the extension that brings it.
pub(super) fn property_structures() -> impl Iterator<Item = (Slot, Option<&'static DeviceExtension>)>
{
    PROPERTIES.iter().filter_map(|row| Some((row.slot(|_| true)?, row.0)))
}

/// Where the mask of the stages is that `extension` supports.
pub(super) fn supported_stages(extension: &DeviceExtension) -> Option<Slot> {
    let row = PROPERTIES.iter().find(|row| row.0 == Some(extension))?;
    row.slot(|member| member.ends_with("SupportedStages"))
}

#[cfg(test)]
mod tests {
    use core::mem::offset_of;

    use ash::vk::TaggedStructure;

    use super::*;
    use crate::Requirement;
    use crate::requirements::declarations::*;
    use crate::requirements::extensions::*;
    use crate::requirements::table::*;

    fn slot_of(requirement: Requirement, version: (u32, u32)) -> Option<Slot> {
        let Requirement::Feature(it) = requirement else { panic!("{requirement} is no feature") };
        feature(it, version)
    }

    #[test]
    fn every_feature_has_a_slot_but_a_provisional_one() {
        let rows = (CAPABILITIES.iter().map(|row| row.1))
            .chain(VENDOR_CAPABILITIES.iter().map(|row| row.2))
            .chain(SPIRV_EXTENSIONS.iter().map(|row| row.1));
        let choices = |need: &'static Requirement| match *need {
            Requirement::AnyOf(choices) => choices,
            _ => core::slice::from_ref(need),
        };
        let all = (rows.flatten().flat_map(choices).copied())
            .chain([UNIFORM_STD430, SCALAR_LAYOUT, MESH, TASK, MESH_NV, TASK_NV, MAINTENANCE_4])
            .chain([ACCELERATION_STRUCTURE, FRAGMENT_STORES, VERTEX_STORES, DUAL_SOURCE_BLEND])
            .chain([PARTIALLY_BOUND, MUTABLE_DESCRIPTORS]);
        for need in all {
            let Requirement::Feature(it) = need else { continue };
            let oldest = if it.extension().is_some() { 1 } else { 2 };
            for minor in oldest..=4 {
                let is_provisional = it.extension() == Some(&AMDX_SHADER_ENQUEUE);
                assert_eq!(feature(it, (1, minor)).is_none(), is_provisional, "{need}");
            }
        }
    }

    macro_rules! assert_is_ashs {
        ($slot:expr, $structure:ident, $($field:tt)+) => {
            let slot: Slot = $slot.unwrap();
            let size = slot.size.next_multiple_of(align_of::<vk::$structure>());
            assert_eq!(slot.s_type, vk::$structure::STRUCTURE_TYPE);
            assert_eq!(size, size_of::<vk::$structure>());
            assert_eq!(slot.offset, offset_of!(vk::$structure, $($field)+));
        };
    }

    #[test]
    fn a_promoted_feature_moves_into_its_versions_structure() {
        let scalar = |version| slot_of(SCALAR_LAYOUT, version);
        assert_is_ashs!(
            scalar((1, 1)),
            PhysicalDeviceScalarBlockLayoutFeatures,
            scalar_block_layout
        );
        assert_is_ashs!(scalar((1, 2)), PhysicalDeviceVulkan12Features, scalar_block_layout);
        assert_is_ashs!(
            slot_of(MAINTENANCE_4, (1, 4)),
            PhysicalDeviceVulkan13Features,
            maintenance4
        );
    }

    #[test]
    fn slots_are_where_ash_has_them() {
        let of_capability = |number, version| {
            slot_of(CAPABILITIES.iter().find(|row| row.0 == number).unwrap().1[0], version)
        };
        assert_is_ashs!(of_capability(11, (1, 1)), PhysicalDeviceFeatures2, features.shader_int64);
        assert_is_ashs!(of_capability(4439, (1, 1)), PhysicalDeviceMultiviewFeatures, multiview);
        assert_is_ashs!(of_capability(4439, (1, 2)), PhysicalDeviceVulkan11Features, multiview);
        let rotate = of_capability(6026, (1, 4));
        assert_is_ashs!(
            rotate,
            PhysicalDeviceShaderSubgroupRotateFeaturesKHR,
            shader_subgroup_rotate
        );
        assert_is_ashs!(slot_of(MESH, (1, 3)), PhysicalDeviceMeshShaderFeaturesEXT, mesh_shader);
        assert_is_ashs!(
            property("transformFeedbackStreamsLinesTriangles").map(|it| it.0),
            PhysicalDeviceTransformFeedbackPropertiesEXT,
            transform_feedback_streams_lines_triangles
        );
        assert_is_ashs!(
            supported_stages(&KHR_COOPERATIVE_MATRIX),
            PhysicalDeviceCooperativeMatrixPropertiesKHR,
            cooperative_matrix_supported_stages
        );
    }
}
