//! Plain vulkano: a device, a texture to draw with, and a PNG file in place of a window.

use std::sync::Arc;

use vulkano::VulkanLibrary;
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyBufferToImageInfo, CopyImageToBufferInfo,
    PrimaryAutoCommandBuffer, PrimaryCommandBufferAbstract, RenderPassBeginInfo,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo, QueueFlags};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::PipelineLayout;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::input_assembly::{InputAssemblyState, PrimitiveTopology};
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, RenderPass};
use vulkano::sync::GpuFuture;

use crate::Result;

const SIDE: u32 = 256;

type Commands = AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>;

pub struct Gpu {
    pub device: Arc<Device>,
    pub sets: Arc<StandardDescriptorSetAllocator>,
    queue: Arc<Queue>,
    memory: Arc<StandardMemoryAllocator>,
    render_pass: Arc<RenderPass>,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let flags = InstanceCreateFlags::ENUMERATE_PORTABILITY;
        let info = InstanceCreateInfo { flags, ..Default::default() };
        let instance = Instance::new(VulkanLibrary::new()?, info)?;
        let physical = instance.enumerate_physical_devices()?.next().ok_or("no Vulkan device")?;
        let mut families = physical.queue_family_properties().iter();
        let family = families.position(|family| family.queue_flags.contains(QueueFlags::GRAPHICS));
        let queue_family_index = family.ok_or("the device cannot draw")? as u32;
        let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
        let info = DeviceCreateInfo { queue_create_infos, ..Default::default() };
        let (device, mut queues) = Device::new(physical, info)?;
        let render_pass = vulkano::single_pass_renderpass!(
            device.clone(),
            attachments: {
                colour: { format: Format::R8G8B8A8_UNORM, samples: 1, load_op: Clear, store_op: Store },
            },
            pass: { color: [colour], depth_stencil: {} },
        )?;
        Ok(Self {
            sets: Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default())),
            queue: queues.next().ok_or("no queue")?,
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            render_pass,
            device,
        })
    }

    /// A buffer of `len` elements that the host can read and write.
    pub fn buffer<T: BufferContents + ?Sized>(
        &self,
        usage: BufferUsage,
        len: usize,
    ) -> Result<Subbuffer<T>> {
        let buffer = BufferCreateInfo { usage, ..Default::default() };
        let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
        let memory = AllocationCreateInfo { memory_type_filter, ..Default::default() };
        Ok(Buffer::new_unsized(self.memory.clone(), buffer, memory, len as u64)?)
    }

    /// Four texels, light and dark in turn.
    pub fn pattern(&self) -> Result<Arc<ImageView>> {
        let image =
            self.image(Format::R8_UNORM, 2, ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST)?;
        let texels = self.buffer::<[u8]>(BufferUsage::TRANSFER_SRC, 4)?;
        texels.write()?.copy_from_slice(&[255, 102, 102, 255]);
        let mut commands = self.commands()?;
        commands
            .copy_buffer_to_image(CopyBufferToImageInfo::buffer_image(texels, image.clone()))?;
        self.submit(commands)?;
        Ok(ImageView::new_default(image)?)
    }

    /// The parts of a pipeline that no shader decides.
    pub fn fixed_state(&self, layout: Arc<PipelineLayout>) -> GraphicsPipelineCreateInfo {
        let topology = PrimitiveTopology::TriangleStrip;
        let viewports = [Viewport { extent: [SIDE as f32; 2], ..Default::default() }].into();
        GraphicsPipelineCreateInfo {
            input_assembly_state: Some(InputAssemblyState { topology, ..Default::default() }),
            viewport_state: Some(ViewportState { viewports, ..Default::default() }),
            rasterization_state: Some(Default::default()),
            multisample_state: Some(Default::default()),
            color_blend_state: Some(ColorBlendState::with_attachment_states(1, Default::default())),
            subpass: Some(self.render_pass.clone().first_subpass().into()),
            ..GraphicsPipelineCreateInfo::layout(layout)
        }
    }

    /// Lets `draw` record a render pass over black, and saves the result.
    pub fn render(&self, path: &str, draw: impl FnOnce(&mut Commands) -> Result<()>) -> Result<()> {
        let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC;
        let target = self.image(Format::R8G8B8A8_UNORM, SIDE, usage)?;
        let attachments = vec![ImageView::new_default(target.clone())?];
        let info = FramebufferCreateInfo { attachments, ..Default::default() };
        let begin = RenderPassBeginInfo {
            clear_values: vec![Some([0.0, 0.0, 0.0, 1.0].into())],
            ..RenderPassBeginInfo::framebuffer(Framebuffer::new(self.render_pass.clone(), info)?)
        };
        let pixels = self.buffer::<[u8]>(BufferUsage::TRANSFER_DST, (SIDE * SIDE * 4) as usize)?;

        let mut commands = self.commands()?;
        draw(commands.begin_render_pass(begin, Default::default())?)?;
        commands
            .end_render_pass(Default::default())?
            .copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(target, pixels.clone()))?;
        self.submit(commands)?;

        let mut png = png::Encoder::new(std::fs::File::create(path)?, SIDE, SIDE);
        png.set_color(png::ColorType::Rgba);
        let mut png = png.write_header()?;
        png.write_image_data(&pixels.read()?)?;
        Ok(png.finish()?)
    }

    fn image(&self, format: Format, side: u32, usage: ImageUsage) -> Result<Arc<Image>> {
        let info = ImageCreateInfo { format, extent: [side, side, 1], usage, ..Default::default() };
        Ok(Image::new(self.memory.clone(), info, Default::default())?)
    }

    fn commands(&self) -> Result<Commands> {
        let allocator =
            StandardCommandBufferAllocator::new(self.device.clone(), Default::default());
        let family = self.queue.queue_family_index();
        Ok(Commands::primary(Arc::new(allocator), family, CommandBufferUsage::OneTimeSubmit)?)
    }

    fn submit(&self, commands: Commands) -> Result<()> {
        let running = commands.build()?.execute(self.queue.clone())?;
        Ok(running.then_signal_fence_and_flush()?.wait(None)?)
    }
}
