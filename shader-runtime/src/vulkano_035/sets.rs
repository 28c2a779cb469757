//! Descriptor writes from set structs.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;

use bytemuck::Pod;
use vulkano::acceleration_structure::AccelerationStructure;
use vulkano::buffer::view::BufferView;
use vulkano::descriptor_set::allocator::DescriptorSetAllocator;
use vulkano::descriptor_set::layout::DescriptorSetLayout;
use vulkano::descriptor_set::{self, WriteDescriptorSet};
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;
use vulkano::pipeline::PipelineLayout;
use vulkano::{Validated, ValidationError, VulkanError};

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
/// If the layout has no such set, or does not allow an array to be partly filled, and vulkano's own.
pub fn descriptor_set<S: DescriptorSet<Vulkano>>(
    allocator: Arc<dyn DescriptorSetAllocator>,
    layout: &PipelineLayout,
    set: &S,
) -> Result<Arc<descriptor_set::DescriptorSet>, Validated<VulkanError>> {
    let number = S::LAYOUT.number();
    let missing = || invalid("layout", format!("has no set {number}"));
    let layout = layout.set_layouts().get(number as usize).ok_or_else(missing)?;
    let writes = descriptor_writes(set);
    for binding in S::LAYOUT.bindings().iter().filter(|it| it.is_runtime_sized()) {
        check_filled(binding, layout, &writes)?;
    }
    descriptor_set::DescriptorSet::new(allocator, layout.clone(), writes, [])
}

/// vulkano itself would refuse only the first draw, and without the cause.
fn check_filled(
    binding: &Binding,
    layout: &DescriptorSetLayout,
    writes: &[WriteDescriptorSet],
) -> Result<(), Box<ValidationError>> {
    let Some(entry) = layout.bindings().get(&binding.binding()) else { return Ok(()) };
    let write = writes.iter().find(|write| write.binding() == binding.binding());
    let (given, capacity) = (write.map_or(0, |it| it.elements().len()), entry.descriptor_count);
    // With any flag the program has its own plan for the rest. An empty array is left for `update`.
    if given == 0 || given >= capacity || !entry.binding_flags.is_empty() {
        return Ok(());
    }
    let problem = format!(
        "was given {given} of its {capacity} descriptors: fill it, or turn on the device feature \
         `descriptor_binding_partially_bound`, with which `pipeline_layout` allows that"
    );
    Err(invalid(binding.name(), problem))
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
