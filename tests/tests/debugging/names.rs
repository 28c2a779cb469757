//! The validation layer calls objects by the names that we give them.

use headless::ash::{ext::debug_utils, vk};
use headless::{Gpu, Result};
use shader_macros::include_shader;
use shader_runtime::__private::pipeline;
use shader_runtime::ash_038::{DebugNames, LayoutOptions, PipelineLayout, ShaderModules};

include_shader!(mod fill = source = "#version 450
    layout(binding = 0) buffer Out { uint value; };
    void main() { value = FAST; }
", stage = "compute", variants = { FAST = [true] });

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_message_about_leaks_names_each_object() -> Result {
    let shader = fill::Variant::ALL[0].shader();
    let of = pipeline("fill", vec![shader].leak(), shader.layout())
        .__in_variant("FAST=true", "fill (FAST=true)");
    let gpu = Gpu::with_validation(&[shader])?;
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: all handles are the new device's, and none is used once that is gone.
    unsafe {
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let device = &gpu.instance().create_device(gpu.physical, &info, None)?;
        let modules = ShaderModules::new(device, [shader])?;
        let layout = PipelineLayout::new(device, shader.layout())?;
        let (sets, options) = (layout.set_layouts(), LayoutOptions::new());
        let borrower = PipelineLayout::with_set_layouts(device, shader.layout(), sets, &options)?;
        let set = layout.allocate_set(device, layout.create_pool(device, 1)?, 0)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(modules.infos()[0]);
        let info = [info.layout(layout.handle())];
        let created = device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);

        let names = DebugNames::new(debug_utils::Device::new(gpu.instance(), device));
        names.modules(&modules)?;
        names.layout(&layout, "owner")?;
        names.layout(&borrower, "borrower")?;
        names.set(set, "frame\0 and what is cut off")?;
        names.pipeline(created.map_err(|(_, error)| error)?[0], of)?;
        assert!(gpu.take_messages().is_empty());

        std::mem::forget(modules);
        device.destroy_device(None);
    }
    let said = gpu.take_messages().join("\n");
    let module = format!("{}:main (FAST=true)", shader.name());
    for name in [&module, "owner", "owner set 0", "borrower", "frame", "fill (FAST=true)"] {
        assert!(said.contains(&format!("[{name}]")), "{name}: {said}");
    }
    gpu.finish()
}
