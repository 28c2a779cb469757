//! The one pipeline, and what it draws.

use ash::vk;
use shader_reload::Reloader;
use shader_runtime::ash_038::{PipelineLayout, ShaderModules};

use crate::Result;
use crate::shaders::pipelines::scene::{LAYOUT, Push, STAGES};
use crate::window::Window;

/// It must be dropped before its window.
pub struct Scene {
    device: ash::Device,
    layout: PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Scene {
    /// Makes the pipeline from the shaders as they are now.
    pub fn new(window: &Window, reloader: &Reloader) -> Result<Self> {
        let device = window.device();
        // SAFETY: the device meets the shaders' requirements, and reloaded code needs no more.
        let (modules, layout) = unsafe {
            let modules = ShaderModules::with_code(device, reloader.code(STAGES))?;
            (modules, PipelineLayout::new(device, LAYOUT)?)
        };
        let mut scene = Self { device: device.clone(), layout, pipeline: vk::Pipeline::null() };

        let stages = modules.infos();
        let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let one_viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let filled = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let resizable = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let formats = [window.format()];
        let mut target =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .layout(scene.layout.handle())
            .vertex_input_state(&no_vertices)
            .input_assembly_state(&triangles)
            .viewport_state(&one_viewport)
            .rasterization_state(&filled)
            .multisample_state(&one_sample)
            .color_blend_state(&blend)
            .dynamic_state(&resizable)
            .push_next(&mut target);
        // SAFETY: the modules and the layout are this device's.
        let made = unsafe { device.create_graphics_pipelines(Default::default(), &[info], None) };
        scene.pipeline = made.map_err(|(_, error)| error)?[0];
        Ok(scene)
    }

    /// # Safety
    /// `commands` is rendering into the window.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, size: [f32; 2], seconds: f32) -> Result {
        let device = &self.device;
        // SAFETY: the caller vouches for `commands`.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            self.layout.push(device, commands, &Push::new(size, seconds))?;
            device.cmd_draw(commands, 3, 1, 0, 0);
        }
        Ok(())
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: once the device is idle, no frame uses the pipeline.
        unsafe {
            _ = self.device.device_wait_idle();
            self.device.destroy_pipeline(self.pipeline, None);
            self.layout.destroy(&self.device);
        }
    }
}
