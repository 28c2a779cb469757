//! Draws without a window.

use ash::vk;

use crate::{Gpu, Image, Picture, Result};

pub(crate) const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub(crate) const DEPTH: vk::Format = vk::Format::D16_UNORM;
pub(crate) const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

/// A multisampled colour and depth buffer. Colours are stored as the shader gives them.
pub struct Target<'g> {
    gpu: &'g Gpu,
    size: [u32; 2],
    color: Image,
    depth: Image,
    resolved: Image,
}

impl<'g> Target<'g> {
    /// A target of this width and height.
    pub fn new(gpu: &'g Gpu, size: [u32; 2]) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let readable = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        Ok(Self {
            gpu,
            size,
            color: gpu.image(size, COLOR, Usage::COLOR_ATTACHMENT, SAMPLES)?,
            depth: gpu.image(size, DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT, SAMPLES)?,
            resolved: gpu.image(size, COLOR, readable, vk::SampleCountFlags::TYPE_1)?,
        })
    }

    /// Clears it to `background`, runs the draws that `record` records, and reads it back.
    pub fn draw(
        &self,
        background: [f32; 4],
        record: impl FnOnce(vk::CommandBuffer) -> Result,
    ) -> Result<Picture> {
        // SAFETY: the commands are recording, and no pass has begun.
        self.gpu.run(|commands| unsafe { self.pass(commands, background, || record(commands)) })?;
        self.picture()
    }

    /// Records a pass that clears it to `background`, with the draws that `record` records.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn pass(
        &self,
        commands: vk::CommandBuffer,
        background: [f32; 4],
        record: impl FnOnce() -> Result,
    ) -> Result {
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: background } };
        let color = cleared(self.color, color)
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(self.resolved.view)
            .resolve_image_layout(vk::ImageLayout::GENERAL);
        // SAFETY: the attachments are of one size, and the caller vouches for `commands`.
        unsafe { render(self.gpu, commands, self.size, &[color], self.depth, record) }
    }

    /// What the last pass has drawn, once that has run.
    pub fn picture(&self) -> Result<Picture> {
        self.gpu.download(self.resolved)
    }
}

/// A depth buffer that shaders can sample, in the layout `GENERAL`.
pub struct DepthTarget<'g> {
    gpu: &'g Gpu,
    size: [u32; 2],
    /// The depths.
    pub image: Image,
}

impl<'g> DepthTarget<'g> {
    /// A target of this width and height.
    pub fn new(gpu: &'g Gpu, size: [u32; 2]) -> Result<Self> {
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        Ok(Self { gpu, size, image: gpu.image(size, DEPTH, usage, vk::SampleCountFlags::TYPE_1)? })
    }

    /// Records a pass that clears it, with the draws that `record` records.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass.
    pub unsafe fn pass(
        &self,
        commands: vk::CommandBuffer,
        record: impl FnOnce() -> Result,
    ) -> Result {
        // SAFETY: the caller vouches for `commands`.
        unsafe { render(self.gpu, commands, self.size, &[], self.image, record) }
    }
}

fn cleared(image: Image, value: vk::ClearValue) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(image.view)
        .image_layout(vk::ImageLayout::GENERAL)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .clear_value(value)
}

/// # Safety
/// `commands` is recording outside a render pass, and the attachments have the size `width` by `height`.
unsafe fn render(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    [width, height]: [u32; 2],
    colors: &[vk::RenderingAttachmentInfo<'_>],
    depth: Image,
    record: impl FnOnce() -> Result,
) -> Result {
    let far = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
    let depth = cleared(depth, vk::ClearValue { depth_stencil: far });
    let area = vk::Rect2D::from(vk::Extent2D { width, height });
    let viewport = vk::Viewport::default().width(width as f32).height(height as f32);
    let info = vk::RenderingInfo::default()
        .render_area(area)
        .layer_count(1)
        .color_attachments(colors)
        .depth_attachment(&depth);
    // SAFETY: the attachments are alive and in the layout named, and the caller vouches for the rest.
    unsafe {
        gpu.device.cmd_begin_rendering(commands, &info);
        gpu.device.cmd_set_viewport(commands, 0, &[viewport.max_depth(1.0)]);
        gpu.device.cmd_set_scissor(commands, 0, &[area]);
        record()?;
        gpu.device.cmd_end_rendering(commands);
    }
    Ok(())
}
