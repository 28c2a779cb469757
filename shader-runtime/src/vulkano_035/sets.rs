//! Descriptor writes from set structs.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;

use bytemuck::Pod;
use vulkano::acceleration_structure::AccelerationStructure;
use vulkano::buffer::view::BufferView;
use vulkano::descriptor_set::allocator::DescriptorSetAllocator;
use vulkano::descriptor_set::{self, WriteDescriptorSet};
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;
use vulkano::pipeline::PipelineLayout;
use vulkano::{Validated, VulkanError};

use super::{BufferOf, invalid};
use crate::{Binding, DescriptorSet, Resources, Visitor};

/// Fills a generated set struct with vulkano's resources: `Set0::<Vulkano> { .. }`.
///
/// A buffer is a [`BufferOf`] its block, and a combined image sampler is a view and a sampler.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vulkano;

impl Resources for Vulkano {
    type Sampler = Arc<Sampler>;
    type CombinedImageSampler = (Arc<ImageView>, Arc<Sampler>);
    type SampledImage = Arc<ImageView>;
    type StorageImage = Arc<ImageView>;
    type UniformTexelBuffer = Arc<BufferView>;
    type StorageTexelBuffer = Arc<BufferView>;
    type UniformBuffer<T: Pod> = BufferOf<T>;
    type StorageBuffer<T: Pod> = BufferOf<T>;
    type InputAttachment = Arc<ImageView>;
    type AccelerationStructure = Arc<AccelerationStructure>;
    type Other = Infallible;
}

/// Allocates the descriptor set that `set` stands for in `layout`, and writes its fields.
///
/// # Errors
/// If the layout has no such set, and vulkano's own.
pub fn descriptor_set<S: DescriptorSet<Vulkano>>(
    allocator: Arc<dyn DescriptorSetAllocator>,
    layout: &PipelineLayout,
    set: &S,
) -> Result<Arc<descriptor_set::DescriptorSet>, Validated<VulkanError>> {
    let number = S::LAYOUT.number();
    let missing = || invalid("layout", format!("has no set {number}"));
    let layout = layout.set_layouts().get(number as usize).ok_or_else(missing)?;
    descriptor_set::DescriptorSet::new(allocator, layout.clone(), descriptor_writes(set), [])
}

/// One write for each field of `set`, with images in their default layouts.
///
/// An empty array gets none.
pub fn descriptor_writes(set: &impl DescriptorSet<Vulkano>) -> Vec<WriteDescriptorSet> {
    let mut writes = Writes(Vec::new());
    set.visit(&mut writes);
    writes.0
}

struct Writes(Vec<WriteDescriptorSet>);

macro_rules! methods {
    ($($method:ident$(<$T:ident>)?: $item:ty => $write:ident $(of $field:tt)?;)*) => {$(
        fn $method$(<$T: Pod>)?(&mut self, binding: &'static Binding, items: &[$item]) {
            if !items.is_empty() {
                let items = items.iter().cloned()$(.map(|item| item.$field))?;
                self.0.push(WriteDescriptorSet::$write(binding.binding(), 0, items));
            }
        }
    )*};
}

impl Visitor<'_, Vulkano> for Writes {
    methods! {
        samplers: Arc<Sampler> => sampler_array;
        combined_image_samplers: (Arc<ImageView>, Arc<Sampler>) => image_view_sampler_array;
        sampled_images: Arc<ImageView> => image_view_array;
        storage_images: Arc<ImageView> => image_view_array;
        uniform_texel_buffers: Arc<BufferView> => buffer_view_array;
        storage_texel_buffers: Arc<BufferView> => buffer_view_array;
        uniform_buffers<T>: BufferOf<T> => buffer_with_range_array of 0;
        storage_buffers<T>: BufferOf<T> => buffer_with_range_array of 0;
        input_attachments: Arc<ImageView> => image_view_array;
        acceleration_structures: Arc<AccelerationStructure> => acceleration_structure_array;
    }

    fn others(&mut self, _: &'static Binding, _: &[Infallible]) {}
}
