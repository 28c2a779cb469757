//! Buffers, images and samplers.

use ash::vk;
use shader_runtime::DeviceAddress;
use shader_runtime::bytemuck::{self, Pod};

use crate::{Gpu, Picture, Result};

/// A buffer for any use, in memory that the host can reach.
pub struct Buffer<'g> {
    /// The buffer.
    pub handle: vk::Buffer,
    mapped: *mut u8,
    size: usize,
    gpu: &'g Gpu,
}

impl Buffer<'_> {
    /// A copy of its contents.
    pub fn read<T: Pod>(&self) -> Vec<T> {
        // SAFETY: the memory stays mapped, and the device is idle between submissions.
        bytemuck::pod_collect_to_vec(unsafe { std::slice::from_raw_parts(self.mapped, self.size) })
    }

    /// Its address.
    ///
    /// # Panics
    /// If none of the device's shaders uses buffer references.
    pub fn address<T>(&self) -> DeviceAddress<T> {
        assert!(self.gpu.has_addresses, "no shader uses buffer references");
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.handle);
        // SAFETY: the buffer and its memory were made for this.
        DeviceAddress::new(unsafe { self.gpu.device.get_buffer_device_address(&info) })
    }
}

/// A two-dimensional image with one level.
#[derive(Clone, Copy)]
pub struct Image {
    /// The image.
    pub handle: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    size: [u32; 2],
    range: vk::ImageSubresourceRange,
}

impl Image {
    fn region(&self) -> [vk::BufferImageCopy; 1] {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.range.aspect_mask);
        [vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(1))
            .image_extent(vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 })]
    }
}

impl Gpu {
    /// A buffer that holds `items`.
    pub fn buffer<T: Pod>(&self, items: &[T]) -> Result<Buffer<'_>> {
        self.buffer_for(items, vk::BufferUsageFlags::empty())
    }

    /// As [`Self::buffer`], with the usages of extensions too.
    pub fn buffer_for<T: Pod>(
        &self,
        items: &[T],
        more: vk::BufferUsageFlags,
    ) -> Result<Buffer<'_>> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let mut usage = more
            | (Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            | (Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER)
            | (Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER)
            | (Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER);
        if self.has_addresses {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(1) as u64).usage(usage);
        // SAFETY: the memory fits the buffer, and both live as long as `self`.
        unsafe {
            let handle = self.device.create_buffer(&info, None)?;
            self.defer(move |device| device.destroy_buffer(handle, None));
            let needs = self.device.get_buffer_memory_requirements(handle);
            let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
            Ok(Buffer { handle, mapped: mapped.cast(), size: bytes.len(), gpu: self })
        }
    }

    /// An sRGB texture that holds `picture`, ready to be sampled.
    pub fn texture(&self, picture: &Picture) -> Result<Image> {
        use vk::ImageLayout as Layout;
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let (format, samples) = (vk::Format::R8G8B8A8_SRGB, vk::SampleCountFlags::TYPE_1);
        let image = self.image(picture.size(), format, usage, samples)?;
        let source = self.buffer(picture.pixels())?.handle;
        // SAFETY: the buffer is as large as the image, which is in the layouts named.
        self.run(|commands| unsafe {
            let (copying, region) = (Layout::TRANSFER_DST_OPTIMAL, image.region());
            self.transition(commands, image, Layout::GENERAL, copying);
            self.device.cmd_copy_buffer_to_image(commands, source, image.handle, copying, &region);
            self.transition(commands, image, copying, Layout::SHADER_READ_ONLY_OPTIMAL);
            Ok(())
        })?;
        Ok(image)
    }

    /// An `rgba8` image for shaders to store to and [`Self::download`] to read.
    pub fn storage_image(&self, size: [u32; 2]) -> Result<Image> {
        let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_SRC;
        self.image(size, vk::Format::R8G8B8A8_UNORM, usage, vk::SampleCountFlags::TYPE_1)
    }

    /// The pixels of a storage image.
    pub fn download(&self, image: Image) -> Result<Picture> {
        let buffer = self.buffer(&vec![0_u32; (image.size[0] * image.size[1]) as usize])?;
        // SAFETY: the buffer is as large as the image, which is in the layout named.
        self.run(|commands| unsafe {
            let (from, to) = (image.handle, buffer.handle);
            let copying = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
            self.transition(commands, image, vk::ImageLayout::GENERAL, copying);
            self.device.cmd_copy_image_to_buffer(commands, from, copying, to, &image.region());
            self.transition(commands, image, copying, vk::ImageLayout::GENERAL);
            Ok(())
        })?;
        Ok(Picture::new(image.size, buffer.read()))
    }

    /// A sampler that repeats.
    pub fn sampler(&self, filter: vk::Filter) -> Result<vk::Sampler> {
        self.keep_sampler(vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter))
    }

    /// A sampler that gives 1 where a depth is no farther than the texture's, and outside the texture.
    pub fn shadow_sampler(&self) -> Result<vk::Sampler> {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .border_color(vk::BorderColor::FLOAT_OPAQUE_WHITE);
        self.keep_sampler(info.compare_enable(true).compare_op(vk::CompareOp::LESS_OR_EQUAL))
    }

    fn keep_sampler(&self, info: vk::SamplerCreateInfo<'_>) -> Result<vk::Sampler> {
        // SAFETY: the sampler lives as long as `self`.
        unsafe {
            let sampler = self.device.create_sampler(&info, None)?;
            self.defer(move |device| device.destroy_sampler(sampler, None));
            Ok(sampler)
        }
    }

    /// An image in the layout `GENERAL`.
    pub(crate) fn image(
        &self,
        size: [u32; 2],
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        samples: vk::SampleCountFlags,
    ) -> Result<Image> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(usage);
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth {
                vk::ImageAspectFlags::DEPTH
            } else {
                vk::ImageAspectFlags::COLOR
            })
            .level_count(1)
            .layer_count(1);
        // SAFETY: the memory fits the image, and all three live as long as `self`.
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            self.defer(move |device| device.destroy_image(handle, None));
            let needs = self.device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            let view = self.device.create_image_view(&info, None)?;
            self.defer(move |device| device.destroy_image_view(view, None));
            let image = Image { handle, view, size, range };
            self.run(|commands| {
                self.transition(
                    commands,
                    image,
                    vk::ImageLayout::UNDEFINED,
                    vk::ImageLayout::GENERAL,
                );
                Ok(())
            })?;
            Ok(image)
        }
    }

    /// # Safety
    /// `commands` is recording, and `image` is in the layout `from`.
    unsafe fn transition(
        &self,
        commands: vk::CommandBuffer,
        image: Image,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(image.handle)
            .subresource_range(image.range)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        // SAFETY: the caller is recording `commands`, and the image is in `from`.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Memory that meets `needs`, and is freed with the device.
    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the type is one of the device's, and the memory lives as long as `self`.
        unsafe {
            let types = self.instance().get_physical_device_memory_properties(self.physical);
            let fits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && types.memory_types[index as usize].property_flags.contains(flags)
            };
            let mut more = vk::MemoryAllocateFlagsInfo::default();
            if self.has_addresses {
                more.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
            }
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index((0..types.memory_type_count).find(fits).ok_or("no such memory")?)
                .push_next(&mut more);
            let memory = self.device.allocate_memory(&info, None)?;
            self.defer(move |device| device.free_memory(memory, None));
            Ok(memory)
        }
    }
}
