//! The shaders of `tests/faults/engines/requirements`.

use headless::Gpu;
use headless::ash::vk;
use shader_runtime::{Requirement, Shader};
use shader_tests::Project;

use crate::device::{create_modules, features};
use crate::support::*;

fn shaders<const N: usize>(files: [&'static str; N]) -> [Shader; N] {
    let project = Project::fault("engines/requirements");
    build(&project, files).try_into().unwrap()
}

#[test]
fn each_names_what_its_capabilities_do_not() {
    let files = [
        "plain_atomic.comp",
        "model.comp",
        "exchange.comp",
        "broadcast.comp",
        "quad.vert",
        "fetch.comp",
    ];
    let shaders = shaders(files);
    let expected = [
        "if(vulkanMemoryModelDeviceScope)",
        "vulkanMemoryModel",
        "if(vulkanMemoryModelDeviceScope) shaderBufferFloat32Atomics",
        "subgroupBroadcastDynamicId subgroups(Compute)",
        "quadOperationsInAllStages subgroups(Vertex)",
        "accelerationStructure rayQuery rayTracingPositionFetch",
    ];
    assert_eq!(shaders.map(names), expected);

    let conditional = *shaders[0].requirements().last().unwrap();
    let text = "vulkanMemoryModelDeviceScope (VK_KHR_vulkan_memory_model or Vulkan 1.2) if \
                vulkanMemoryModel (VK_KHR_vulkan_memory_model or Vulkan 1.2) is turned on";
    assert_eq!(conditional.to_string(), text);
    assert!(format!("{conditional:?}").contains("vulkanMemoryModelDeviceScope"));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn each_is_accepted_with_its_requirements() {
    let all = shaders([
        "plain_atomic.comp",
        "exchange.comp",
        "broadcast.comp",
        "quad.vert",
        "fetch.comp",
    ]);
    let gpu = Gpu::with_validation(&[]).unwrap();
    for shader in all {
        match features(&gpu, &shader.requirements()) {
            Ok(features) => create_modules(&gpu, features, &[shader]),
            Err(error) => {
                println!("{}: {error}", shader.name());
                assert!(matches!(shader.name(), "quad.vert" | "fetch.comp"));
            }
        }
    }
    gpu.finish().unwrap();

    let needs = without(all[1].requirements(), "shaderBufferFloat32Atomics");
    assert!(complaint(&needs, &all[1..2]).unwrap().contains("06284"));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn another_shaders_memory_model_brings_the_device_scope() {
    let [atomic, model] = shaders(["plain_atomic.comp", "model.comp"]);
    for both in [[atomic, model], [model, atomic]] {
        let needs = Vec::from_iter(both.iter().flat_map(Shader::requirements));
        assert_eq!(complaint(&needs, &both), None);
    }
    assert!(complaint(&model.requirements(), &[atomic]).unwrap().contains("06265"));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_programs_own_memory_model_brings_it_too() {
    let [atomic] = shaders(["plain_atomic.comp"]);
    let gpu = Gpu::with_validation(&[]).unwrap();
    let new = || features(&gpu, &atomic.requirements()).unwrap();
    assert!(new().info().p_next.is_null(), "nothing is turned on without the model");

    let (mut gathered, mut own) = (new(), new());
    gathered.structure::<vk::PhysicalDeviceVulkan12Features>().vulkan_memory_model = vk::TRUE;
    own.structure::<vk::PhysicalDeviceVulkanMemoryModelFeatures>().vulkan_memory_model = vk::TRUE;
    create_modules(&gpu, gathered, &[atomic]);
    create_modules(&gpu, own, &[atomic]);
    gpu.finish().unwrap();
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn properties_are_those_that_ash_reads() {
    let gpu = Gpu::with_validation(&[]).unwrap();
    let mut has = vk::PhysicalDeviceVulkan11Properties::default();
    let mut floats = vk::PhysicalDeviceVulkan12Properties::default();
    let mut head =
        vk::PhysicalDeviceProperties2::default().push_next(&mut has).push_next(&mut floats);
    // SAFETY: the handles are the helper's own.
    unsafe { gpu.instance().get_physical_device_properties2(gpu.physical, &mut head) };
    let independent = floats.rounding_mode_independence == vk::ShaderFloatControlsIndependence::ALL;
    for (text, expected) in [
        ("quadOperationsInAllStages", has.subgroup_quad_operations_in_all_stages != 0),
        ("shaderRoundingModeRTEFloat32", floats.shader_rounding_mode_rte_float32 != 0),
        ("shaderRoundingModeRTZFloat32", floats.shader_rounding_mode_rtz_float32 != 0),
        ("roundingModeIndependence == ALL", independent),
        ("noSuchProperty", false),
    ] {
        assert_eq!(features(&gpu, &[Requirement::Property(text)]).is_ok(), expected, "{text}");
    }
    gpu.finish().unwrap();
}
