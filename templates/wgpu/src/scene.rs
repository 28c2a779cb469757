//! The one pipeline, and what it draws.

use shader_reload::Reloader;
use shader_runtime::wgpu_31::{self, Layouts, Wgpu};

use crate::shaders::pipelines::scene::{LAYOUT, Set0};
use crate::shaders::{scene_frag, screen_vert};
use crate::window::Window;
use crate::{Result, platform};

pub struct Scene {
    frame: wgpu::Buffer,
    group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
}

impl Scene {
    /// Makes the pipeline from the shaders as they are now.
    pub fn new(window: &Window, reloader: &Reloader) -> Result<Self> {
        let device = &window.device;
        let frame = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("frame"),
            size: size_of::<scene_frag::Frame>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layouts = Layouts::new(device, LAYOUT)?;
        let group =
            layouts.bind_group(&Set0::<Wgpu> { frame: frame.as_entire_buffer_binding() })?;

        // Outside such a scope, wgpu panics on an edit that this device cannot run.
        let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let [vertex, fragment] = [screen_vert::SHADER, scene_frag::SHADER].map(|shader| {
            let (words, wgsl) = (reloader.spirv(shader), reloader.wgsl(shader));
            let descriptor = wgpu_31::module_descriptor_with(&shader, words, wgsl);
            descriptor.map(|descriptor| device.create_shader_module(descriptor))
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("scene"),
            layout: Some(layouts.pipeline_layout()),
            vertex: wgpu::VertexState {
                module: &vertex?,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment?,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(window.format().into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        platform::check(errors.pop())?;
        Ok(Self { frame, group, pipeline })
    }

    pub fn set_time(&self, window: &Window, seconds: f32) {
        let frame = scene_frag::Frame::new(window.size(), seconds);
        window.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
