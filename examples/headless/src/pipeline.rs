//! Pipelines, with all the state that does not come from shaders filled in.

use ash::vk;
use shader_runtime::ash_038::{PipelineLayout, ShaderModules, VertexInput};

use crate::target::{COLOR, DEPTH, SAMPLES};
use crate::{Gpu, Result};

impl Gpu {
    /// A compute pipeline.
    ///
    /// # Safety
    /// Both are this device's, and `layout` serves the one shader in `modules`.
    pub unsafe fn compute_pipeline(
        &self,
        modules: &ShaderModules<'_>,
        layout: &PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default();
        let info = info.stage(modules.infos()[0]).layout(layout.handle());
        // SAFETY: the caller vouches for the arguments.
        self.keep(unsafe {
            self.device.create_compute_pipelines(Default::default(), &[info], None)
        })
    }

    /// A pipeline that draws both sides of triangles into a [`Target`](crate::Target), nearest
    /// in front.
    ///
    /// # Safety
    /// All are this device's, and `layout` and `input` serve the shaders in `modules`.
    pub unsafe fn graphics_pipeline(
        &self,
        modules: &ShaderModules<'_>,
        layout: &PipelineLayout,
        input: &VertexInput,
    ) -> Result<vk::Pipeline> {
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.drawing_pipeline(modules, layout, input, &[COLOR], SAMPLES) }
    }

    /// As [`Self::graphics_pipeline`], for a [`DepthTarget`](crate::DepthTarget).
    ///
    /// # Safety
    /// Likewise.
    pub unsafe fn depth_pipeline(
        &self,
        modules: &ShaderModules<'_>,
        layout: &PipelineLayout,
        input: &VertexInput,
    ) -> Result<vk::Pipeline> {
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.drawing_pipeline(modules, layout, input, &[], vk::SampleCountFlags::TYPE_1) }
    }

    /// Destroys a pipeline now, and not with the device.
    ///
    /// # Safety
    /// One of these methods made it, and nothing uses it any more.
    pub unsafe fn destroy_pipeline(&self, pipeline: vk::Pipeline) {
        self.pipelines.borrow_mut().retain(|kept| *kept != pipeline);
        // SAFETY: the caller vouches for it.
        unsafe { self.device.destroy_pipeline(pipeline, None) };
    }

    /// `colors` has one format, or none.
    unsafe fn drawing_pipeline(
        &self,
        modules: &ShaderModules<'_>,
        layout: &PipelineLayout,
        input: &VertexInput,
        colors: &[vk::Format],
        samples: vk::SampleCountFlags,
    ) -> Result<vk::Pipeline> {
        let (stages, input) = (modules.infos(), input.info());
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque[..colors.len()]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(colors)
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .layout(layout.handle())
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .push_next(&mut formats);
        // SAFETY: the caller vouches for the arguments.
        self.keep(unsafe {
            self.device.create_graphics_pipelines(Default::default(), &[info], None)
        })
    }

    fn keep(
        &self,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = created.map_err(|(_, error)| error)?[0];
        self.pipelines.borrow_mut().push(pipeline);
        Ok(pipeline)
    }
}
