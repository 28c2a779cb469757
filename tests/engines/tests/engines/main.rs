//! What engines need of generated code, run on each graphics API.

mod bindless;
mod forms;
mod owned_layouts;
mod permutations;
mod shared_sets;
mod stages;
mod with_vulkano;
mod with_wgpu;

use ash::vk;
use headless::{Gpu, Result};
use shader_runtime::ash_038::{Ash, LayoutOptions, PipelineLayout, ShaderModules};
use shader_runtime::{DescriptorSet, Layout, Shader};

const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

/// A layout and a pool for one of each of its sets. Both go with the device.
fn layout_and_pool<'a>(
    gpu: &Gpu,
    layout: impl Into<Layout<'a>>,
) -> Result<(&'static PipelineLayout, vk::DescriptorPool)> {
    // SAFETY: the device is idle when its cleanups run.
    unsafe {
        let layout =
            keep(gpu, PipelineLayout::with_options(&gpu.device, layout, &LayoutOptions::new())?);
        let pool = layout.create_pool(&gpu.device, 1)?;
        gpu.defer(move |device| device.destroy_descriptor_pool(pool, None));
        Ok((layout, pool))
    }
}

fn keep(gpu: &Gpu, layout: PipelineLayout) -> &'static PipelineLayout {
    let layout: &PipelineLayout = Box::leak(Box::new(layout));
    // SAFETY: the device is idle when its cleanups run.
    gpu.defer(|device| unsafe { layout.destroy(device) });
    layout
}

/// Runs one workgroup of a shader that has one set.
fn dispatch(gpu: &Gpu, shader: Shader, set: &impl DescriptorSet<Ash>) -> Result {
    let (device, (layout, pool)) = (&gpu.device, layout_and_pool(gpu, shader.layout())?);
    // SAFETY: the device was made for the shader, and the layout is its own.
    gpu.run(|commands| unsafe {
        let pipeline = gpu.compute_pipeline(&ShaderModules::new(device, [shader])?, layout)?;
        device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
        layout.bind(device, commands, COMPUTE, layout.create_set(device, pool, set)?, &[])?;
        device.cmd_dispatch(commands, 1, 1, 1);
        Ok(())
    })
}
