//! What shaders need of a device.

use ash::vk;
use headless::{Gpu, Result};
use shader_runtime::ash_038::{DeviceFeatures, Error, ShaderModules};
use shader_runtime::{Requirement, Shader};

use crate::shaders::*;

fn features(shader: Shader) -> Vec<&'static str> {
    let name = |need| if let Requirement::Feature(it) = need { Some(it.name()) } else { None };
    let mut names: Vec<_> = shader.requirements().into_iter().filter_map(name).collect();
    names.sort_unstable();
    names
}

#[test]
fn each_shader_names_its_features() {
    assert_eq!(overlap_frag::SHADER.requirements(), [Requirement::Version(1, 2)]);
    assert_eq!(features(resources_comp::SHADER), [""; 0]);
    assert_eq!(features(meshlet_mesh::SHADER), ["meshShader"]);
    assert_eq!(
        features(small_comp::SHADER),
        ["scalarBlockLayout", "shaderInt8", "storageBuffer8BitAccess"]
    );
    assert_eq!(
        features(specialized_comp::SHADER),
        ["maintenance4", "shaderInt64", "shaderStorageBufferArrayDynamicIndexing"]
    );
    assert_eq!(
        features(demanding_comp::SHADER),
        ["shaderInt16", "shaderSubgroupExtendedTypes", "shaderZeroInitializeWorkgroupMemory"]
    );
    let bindless = [
        "accelerationStructure",
        "descriptorBindingPartiallyBound",
        "fragmentStoresAndAtomics",
        "rayQuery",
        "runtimeDescriptorArray",
        "shaderSampledImageArrayDynamicIndexing",
        "shaderSampledImageArrayNonUniformIndexing",
        "shaderStorageBufferArrayDynamicIndexing",
    ];
    assert_eq!(features(bindless_frag::SHADER), bindless);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn what_a_device_lacks_is_named() -> Result {
    let gpu = Gpu::with_validation(&[])?;
    let lacking = |needs: Vec<Requirement>| {
        // SAFETY: the handles are the helper's own.
        match unsafe {
            DeviceFeatures::new(gpu.instance(), gpu.physical, vk::API_VERSION_1_3, needs)
        } {
            Ok(_) => Vec::new(),
            Err(Error::Unsupported(lacking)) => lacking,
            Err(other) => panic!("{other}"),
        }
    };
    let impossible = [Requirement::Version(1, 4), Requirement::UnknownCapability(9999)];
    assert_eq!(lacking([&small_comp::SHADER.requirements()[..], &impossible].concat()), impossible);

    let mut has = vk::PhysicalDeviceVulkan12Features::default();
    let mut head = vk::PhysicalDeviceFeatures2::default().push_next(&mut has);
    // SAFETY: as above.
    unsafe { gpu.instance().get_physical_device_features2(gpu.physical, &mut head) };
    let message = Error::Unsupported(lacking(bindless_frag::SHADER.requirements())).to_string();
    let named =
        message.contains("runtimeDescriptorArray (VK_EXT_descriptor_indexing or Vulkan 1.2)");
    assert_eq!(named, has.runtime_descriptor_array == vk::FALSE, "{message}");
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn extensions_stand_in_for_a_newer_version() -> Result {
    let gpu = Gpu::with_validation(&[])?;
    let before_1_2 =
        [c"VK_EXT_scalar_block_layout", c"VK_KHR_8bit_storage", c"VK_KHR_shader_float16_int8"];
    let cases = [
        (vk::API_VERSION_1_1, small_comp::SHADER, &before_1_2[..]),
        (vk::API_VERSION_1_2, small_comp::SHADER, &[]),
        (vk::API_VERSION_1_3, demanding_comp::SHADER, &[]),
    ];
    for (version, shader, expected) in cases {
        // SAFETY: the handles are the helper's own, and the module goes before its device.
        unsafe {
            let mut features =
                DeviceFeatures::new(gpu.instance(), gpu.physical, version, shader.requirements())?;
            let mut extensions = features.extensions().to_vec();
            extensions.sort_unstable();
            assert_eq!(extensions, expected);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = features.info().queue_create_infos(&queues);
            let device = gpu.instance().create_device(gpu.physical, &info, None)?;
            drop(ShaderModules::new(&device, [shader])?);
            device.destroy_device(None);
        }
    }
    gpu.finish()
}

/// Shows that the other tests would notice a missing feature.
#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_validation_message_fails_the_run() -> Result {
    let gpu = Gpu::with_validation(&[])?;
    // SAFETY: the module is never used, and the layer only reports it.
    drop(unsafe { ShaderModules::new(&gpu.device, [small_comp::SHADER]) });
    assert!(gpu.finish().unwrap_err().to_string().contains("validation messages"));
    Ok(())
}
