//! What the devices of wgpu and vulkano allow.

use headless::Result;
use shader_engine_tests::{live, live_wgpu};
use shader_reload::Reloader;
use shader_runtime::{vulkano_035, wgpu_31};
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures};
use vulkano::instance::Instance;

use crate::{Editor, assert_says};

const WITH_DOUBLES: (&str, &str) = ("value * 2.0", "float(double(value) * 3.0lf)");

#[test]
#[ignore = "needs a Vulkan driver with doubles"]
fn a_vulkano_device_allows_what_it_has_turned_on() -> Result {
    let shader = live::double_comp::SHADER;
    let mut editor = Editor::new("live", &[shader], Reloader::builder());
    let instance = Instance::new(vulkano::VulkanLibrary::new()?, Default::default())?;
    let open = |shader_float64| -> Result<_> {
        let info = DeviceCreateInfo {
            queue_create_infos: vec![Default::default()],
            enabled_features: DeviceFeatures {
                shader_float64,
                maintenance4: true,
                ..DeviceFeatures::empty()
            },
            ..Default::default()
        };
        Ok(Device::new(instance.enumerate_physical_devices()?.next().unwrap(), info)?.0)
    };
    editor.reloader.set_device(&open(false)?);
    let subgroups = "#extension GL_KHR_shader_subgroup_arithmetic : require";
    assert_says(&editor.edit("double.comp", subgroups, ("2.0", "subgroupAdd(value)")), "reloaded");
    assert_says(&editor.edit("double.comp", "", WITH_DOUBLES), "now needs shaderFloat64");
    let device = open(true)?;
    editor.reloader.set_device(&device);
    assert_says(&editor.next(), "reloaded double.comp");
    // SAFETY: the words come from the compiler.
    unsafe { vulkano_035::entry_point_from(&device, &shader, editor.reloader.spirv(shader), &()) }?;
    Ok(())
}

#[test]
#[ignore = "needs a Vulkan driver with doubles"]
fn a_wgpu_device_allows_what_it_has_turned_on_and_its_back_end_runs() -> Result {
    let shader = live_wgpu::double_comp::SHADER;
    let mut editor = Editor::new("live_wgpu", &[shader], Reloader::builder());
    let open = |required_features| -> Result<_> {
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        Ok(pollster::block_on(adapter.request_device(&wanted))?.0)
    };
    editor.reloader.set_device(&open(wgpu::Features::empty())?);
    assert_says(
        &editor.edit("double.comp", "", WITH_DOUBLES),
        "now needs wgpu's Features::SHADER_F64",
    );
    let device = open(wgpu::Features::SHADER_F64)?;
    editor.reloader.set_device(&device);
    // What only another back end lacks is a warning, as in a build.
    let batch = editor.next();
    assert_says(&batch, "reloaded double.comp");
    assert_says(&batch, "`metal`");
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    _ = device.create_shader_module(wgpu_31::module_descriptor_from(
        &shader,
        editor.reloader.spirv(shader),
    )?);
    assert!(pollster::block_on(errors.pop()).is_none());
    Ok(())
}
