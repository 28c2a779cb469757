//! A window that Vulkan 1.3 draws into: instance, device and swapchain, with one frame in flight.

use std::ffi::CStr;

use ash::{khr, vk};
use shader_runtime::ash_038::DeviceFeatures;
use shader_runtime::{Requirement, Shader};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::Result;

const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub struct Window {
    device: ash::Device,
    features: DeviceFeatures,
    physical: vk::PhysicalDevice,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    /// Signalled when the swapchain has given up an image.
    acquired: vk::Semaphore,
    /// Signalled when `commands` may be recorded again.
    finished: vk::Fence,
    swapchains: khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
    format: vk::SurfaceFormatKHR,
    frames: Vec<Frame>,
    extent: vk::Extent2D,
    /// The window size that the swapchain was made for, or `None` if it must be made again.
    made_for: Option<vk::Extent2D>,
    surface: Surface,
}

/// A device, what it has turned on, and the family of its queue.
type OpenDevice = (ash::Device, DeviceFeatures, u32);

/// One image of the swapchain.
#[derive(Clone, Copy)]
struct Frame {
    image: vk::Image,
    view: vk::ImageView,
    drawn: vk::Semaphore,
}

impl Window {
    /// Opens a window on the best device that can run `shaders`.
    pub fn new(event_loop: &ActiveEventLoop, title: &str, shaders: &[Shader]) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(title)
            .with_inner_size(LogicalSize::new(960, 540));
        let surface = Surface::new(event_loop.create_window(attributes)?)?;
        let (physical, (device, features, family)) = surface.open_best_device(shaders)?;
        // SAFETY: each handle is used with the device or instance that made it.
        unsafe {
            let mut window = Self {
                physical,
                queue: device.get_device_queue(family, 0),
                pool: vk::CommandPool::null(),
                commands: vk::CommandBuffer::null(),
                acquired: vk::Semaphore::null(),
                finished: vk::Fence::null(),
                swapchains: khr::swapchain::Device::new(&surface.instance, &device),
                swapchain: vk::SwapchainKHR::null(),
                format: vk::SurfaceFormatKHR::default(),
                frames: Vec::new(),
                extent: vk::Extent2D::default(),
                made_for: None,
                device,
                features,
                surface,
            };
            let (device, surface) = (&window.device, &window.surface);
            let formats =
                surface.functions.get_physical_device_surface_formats(physical, surface.handle)?;
            let srgb = [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB];
            let format = formats.iter().find(|it| srgb.contains(&it.format)).or(formats.first());
            window.format = *format.ok_or("the window has no pixel format")?;
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            window.pool = device.create_command_pool(&pool, None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_buffer_count(1);
            window.commands = device.allocate_command_buffers(&one.command_pool(window.pool))?[0];
            window.acquired = device.create_semaphore(&Default::default(), None)?;
            let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            window.finished = device.create_fence(&signalled, None)?;
            window.surface.window.request_redraw();
            Ok(window)
        }
    }

    pub fn device(&self) -> &ash::Device {
        &self.device
    }

    /// The format of the one colour attachment. Shaders write linear light to it.
    pub fn features(&self) -> &DeviceFeatures {
        &self.features
    }

    pub fn format(&self) -> vk::Format {
        self.format.format
    }

    /// Shows what `record` draws, and asks for the next frame. `record` is given commands that are
    /// rendering, with viewport and scissor set, and the size in pixels.
    pub fn draw(&mut self, record: impl FnOnce(vk::CommandBuffer, [f32; 2]) -> Result) -> Result {
        let (width, height) = self.surface.window.inner_size().into();
        let size = vk::Extent2D { width, height };
        if width == 0 || height == 0 {
            // It is minimised, and will be resized when it comes back.
            return Ok(());
        }
        self.surface.window.request_redraw();
        // SAFETY: the fence keeps the commands and `acquired` from being used by two frames.
        unsafe {
            self.device.wait_for_fences(&[self.finished], true, u64::MAX)?;
            if self.made_for != Some(size) {
                self.make_swapchain(size)?;
            }
            let no_fence = vk::Fence::null();
            let acquired =
                self.swapchains.acquire_next_image(self.swapchain, !0, self.acquired, no_fence);
            let Some(index) = self.unless_outdated(acquired)? else { return Ok(()) };
            let frame = self.frames[index as usize];
            self.record(frame, record)?;

            let (waits, commands, drawn) = ([self.acquired], [self.commands], [frame.drawn]);
            let submit = vk::SubmitInfo::default()
                .wait_semaphores(&waits)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
                .command_buffers(&commands)
                .signal_semaphores(&drawn);
            self.device.reset_fences(&[self.finished])?;
            self.device.queue_submit(self.queue, &[submit], self.finished)?;

            let (swapchains, indices) = ([self.swapchain], [index]);
            let present = vk::PresentInfoKHR::default()
                .wait_semaphores(&drawn)
                .swapchains(&swapchains)
                .image_indices(&indices);
            self.surface.window.pre_present_notify();
            let presented = self.swapchains.queue_present(self.queue, &present);
            self.unless_outdated(presented.map(|is_suboptimal| ((), is_suboptimal)))?;
        }
        Ok(())
    }

    /// Has the swapchain made again if a result says that it no longer fits.
    fn unless_outdated<T>(
        &mut self,
        result: ash::prelude::VkResult<(T, bool)>,
    ) -> Result<Option<T>> {
        let (value, is_outdated) = match result {
            Ok((value, is_suboptimal)) => (Some(value), is_suboptimal),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => (None, true),
            Err(error) => return Err(error.into()),
        };
        self.made_for.take_if(|_| is_outdated);
        Ok(value)
    }

    /// # Safety
    /// The last frame has finished.
    unsafe fn record(
        &self,
        frame: Frame,
        draw: impl FnOnce(vk::CommandBuffer, [f32; 2]) -> Result,
    ) -> Result {
        let (device, commands) = (&self.device, self.commands);
        let output = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
        let barrier = vk::ImageMemoryBarrier2::default()
            .image(frame.image)
            .subresource_range(WHOLE_IMAGE)
            .src_stage_mask(output)
            .dst_stage_mask(output);
        let to_draw = [barrier
            .dst_access_mask(vk::AccessFlags2::COLOR_ATTACHMENT_WRITE)
            .new_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let to_show = [barrier
            .src_access_mask(vk::AccessFlags2::COLOR_ATTACHMENT_WRITE)
            .old_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .new_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
        let dependency = vk::DependencyInfo::default();
        let color = [vk::RenderingAttachmentInfo::default()
            .image_view(frame.view)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)];
        let area = vk::Rect2D::from(self.extent);
        let rendering =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&color);
        let [width, height] = [self.extent.width as f32, self.extent.height as f32];
        let viewport = vk::Viewport::default().width(width).height(height).max_depth(1.0);
        // SAFETY: the caller vouches that the commands are not running.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_pipeline_barrier2(commands, &dependency.image_memory_barriers(&to_draw));
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            draw(commands, [width, height])?;
            device.cmd_end_rendering(commands);
            device.cmd_pipeline_barrier2(commands, &dependency.image_memory_barriers(&to_show));
            Ok(device.end_command_buffer(commands)?)
        }
    }

    fn make_swapchain(&mut self, size: vk::Extent2D) -> Result {
        self.destroy_swapchain();
        let Surface { functions, handle, .. } = &self.surface;
        // SAFETY: the surface has no other swapchain, and allows all that is asked for.
        unsafe {
            let limits =
                functions.get_physical_device_surface_capabilities(self.physical, *handle)?;
            let (least, most) = (limits.min_image_extent, limits.max_image_extent);
            self.extent = vk::Extent2D {
                width: size.width.clamp(least.width, most.width),
                height: size.height.clamp(least.height, most.height),
            };
            let most_images = Some(limits.max_image_count).filter(|count| *count > 0);
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(*handle)
                .min_image_count((limits.min_image_count + 1).min(most_images.unwrap_or(u32::MAX)))
                .image_format(self.format.format)
                .image_color_space(self.format.color_space)
                .image_extent(self.extent)
                .image_array_layers(1)
                .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
                .pre_transform(limits.current_transform)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
                .present_mode(vk::PresentModeKHR::FIFO)
                .clipped(true);
            self.swapchain = self.swapchains.create_swapchain(&info, None)?;
            for image in self.swapchains.get_swapchain_images(self.swapchain)? {
                let view = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(self.format.format)
                    .subresource_range(WHOLE_IMAGE);
                let view = self.device.create_image_view(&view, None)?;
                let drawn = self.device.create_semaphore(&Default::default(), None)?;
                self.frames.push(Frame { image, view, drawn });
            }
        }
        self.made_for = Some(size);
        Ok(())
    }

    fn destroy_swapchain(&mut self) {
        // SAFETY: once the device is idle nothing uses these, and a null handle is ignored.
        unsafe {
            _ = self.device.device_wait_idle();
            for frame in self.frames.drain(..) {
                self.device.destroy_image_view(frame.view, None);
                self.device.destroy_semaphore(frame.drawn, None);
            }
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.swapchain), None);
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.destroy_swapchain();
        // SAFETY: the device is idle, and all else that was made with it is gone.
        unsafe {
            self.device.destroy_fence(self.finished, None);
            self.device.destroy_semaphore(self.acquired, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
        }
    }
}

/// The system's window, as Vulkan knows it.
struct Surface {
    handle: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    instance: ash::Instance,
    window: winit::window::Window,
    _loader: ash::Entry,
}

impl Surface {
    fn new(window: winit::window::Window) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let mut extensions = ash_window::enumerate_required_extensions(display)?.to_vec();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: this is the system's Vulkan loader, and the window outlives its surface.
        unsafe {
            let loader = ash::Entry::load().map_err(|error| format!("no Vulkan here: {error}"))?;
            // Without this, the loader hides MoltenVK.
            let portability = khr::portability_enumeration::NAME;
            if has(&loader.enumerate_instance_extension_properties(None)?, portability) {
                extensions.push(portability.as_ptr());
                info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            let instance =
                loader.create_instance(&info.enabled_extension_names(&extensions), None)?;
            let raw = window.window_handle()?.as_raw();
            let handle = ash_window::create_surface(&loader, &instance, display, raw, None)?;
            let functions = khr::surface::Instance::new(&loader, &instance);
            Ok(Self { handle, functions, instance, window, _loader: loader })
        }
    }

    /// A device, and the family of its one queue.
    fn open_best_device(&self, shaders: &[Shader]) -> Result<(vk::PhysicalDevice, OpenDevice)> {
        let mut error = "there is no Vulkan device".into();
        // SAFETY: the devices are this instance's.
        unsafe {
            let mut all = self.instance.enumerate_physical_devices()?;
            all.sort_by_key(|it| {
                match self.instance.get_physical_device_properties(*it).device_type {
                    vk::PhysicalDeviceType::DISCRETE_GPU => 0,
                    vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
                    _ => 2,
                }
            });
            for physical in all {
                match self.open_device(physical, shaders) {
                    Ok(device) => return Ok((physical, device)),
                    Err(cause) => error = cause,
                }
            }
        }
        Err(error)
    }

    /// # Safety
    /// `physical` is this instance's.
    unsafe fn open_device(
        &self,
        physical: vk::PhysicalDevice,
        shaders: &[Shader],
    ) -> Result<OpenDevice> {
        let instance = &self.instance;
        let needs =
            shaders.iter().flat_map(Shader::requirements).chain([Requirement::Version(1, 3)]);
        // SAFETY: the caller vouches for the device. Vulkan 1.3 always has the three features.
        unsafe {
            let families = instance.get_physical_device_queue_family_properties(physical);
            let can_show = |family: &u32| {
                families[*family as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS)
                    && self.functions.get_physical_device_surface_support(
                        physical,
                        *family,
                        self.handle,
                    ) == Ok(true)
            };
            let family = (0..families.len() as u32).find(can_show);
            let family = family.ok_or("the device cannot draw into the window")?;

            let mut features = DeviceFeatures::new(instance, physical, vk::API_VERSION_1_3, needs)?;
            let own = features.structure::<vk::PhysicalDeviceVulkan13Features>();
            *own = own.dynamic_rendering(true).synchronization2(true);
            // With a `target` of 1.3, an edit needs this for its first `discard`.
            own.shader_demote_to_helper_invocation = vk::TRUE;
            features.add_extension(khr::swapchain::NAME);
            let extensions = instance.enumerate_device_extension_properties(physical)?;
            if has(&extensions, khr::portability_subset::NAME) {
                features.add_extension(khr::portability_subset::NAME);
            }
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let info = features.info().queue_create_infos(&queues);
            Ok((instance.create_device(physical, &info, None)?, features, family))
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: any device and swapchain are gone by now.
        unsafe {
            self.functions.destroy_surface(self.handle, None);
            self.instance.destroy_instance(None);
        }
    }
}

fn has(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
