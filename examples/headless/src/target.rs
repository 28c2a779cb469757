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
        let cleared = |image: Image, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view)
                .image_layout(vk::ImageLayout::GENERAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(value)
        };
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: background } };
        let color = [cleared(self.color, color)
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(self.resolved.view)
            .resolve_image_layout(vk::ImageLayout::GENERAL)];
        let far = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        let depth = cleared(self.depth, vk::ClearValue { depth_stencil: far });
        let [width, height] = self.size;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32);
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&color)
            .depth_attachment(&depth);
        let device = &self.gpu.device;
        // SAFETY: the attachments are alive, of one size, and in the layout named.
        self.gpu.run(|commands| unsafe {
            device.cmd_begin_rendering(commands, &info);
            device.cmd_set_viewport(commands, 0, &[viewport.max_depth(1.0)]);
            device.cmd_set_scissor(commands, 0, &[area]);
            record(commands)?;
            device.cmd_end_rendering(commands);
            Ok(())
        })?;
        self.gpu.download(self.resolved)
    }
}
