//! What the fields of a generated set struct hold.

use core::convert::Infallible;
use core::fmt;
use core::marker::PhantomData;

use ash::vk;
use bytemuck::Pod;

use crate::Resources;

/// Makes a generated set struct one of ash's handles, as in `Set0<Ash>`.
#[derive(Clone, Copy, Debug)]
pub enum Ash {}

impl Resources for Ash {
    type Sampler = vk::Sampler;
    type CombinedImageSampler = CombinedImageSampler;
    type SampledImage = SampledImage;
    type StorageImage = StorageImage;
    type UniformTexelBuffer = vk::BufferView;
    type StorageTexelBuffer = vk::BufferView;
    type UniformBuffer<T: Pod> = Buffer<T>;
    type StorageBuffer<T: Pod> = Buffer<T>;
    type InputAttachment = InputAttachment;
    type AccelerationStructure = vk::AccelerationStructureKHR;
    type Other = Infallible;
}

/// The part of a buffer that holds the block `T`.
pub struct Buffer<T> {
    pub(super) handle: vk::Buffer,
    pub(super) offset: u64,
    pub(super) size: Option<u64>,
    block: PhantomData<fn() -> T>,
}

impl<T> Buffer<T> {
    /// All of `buffer`. On a dynamic binding it is one block, so that offsets have room.
    pub const fn new(buffer: vk::Buffer) -> Self {
        Self { handle: buffer, offset: 0, size: None, block: PhantomData }
    }

    /// `size` bytes of `buffer` from `offset` on. The size may be [`vk::WHOLE_SIZE`].
    pub const fn range(buffer: vk::Buffer, offset: u64, size: u64) -> Self {
        Self { handle: buffer, offset, size: Some(size), block: PhantomData }
    }

    /// The same bytes, for a binding that sees them as a `U`.
    pub const fn cast<U>(self) -> Buffer<U> {
        Buffer { handle: self.handle, offset: self.offset, size: self.size, block: PhantomData }
    }
}

impl<T> From<vk::Buffer> for Buffer<T> {
    fn from(buffer: vk::Buffer) -> Self {
        Self::new(buffer)
    }
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Buffer<T> {}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer")
            .field("handle", &self.handle)
            .field("offset", &self.offset)
            .field("size", &self.size)
            .finish()
    }
}

macro_rules! image {
    ($(#[$doc:meta])* $name:ident $(with $sampler:ident)? in $layout:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(vk::DescriptorImageInfo);

        impl $name {
            #[doc = concat!("An image that is in the layout `", stringify!($layout), "` when used.")]
            pub const fn new(view: vk::ImageView $(, $sampler: vk::Sampler)?) -> Self {
                Self(vk::DescriptorImageInfo {
                    sampler: [$($sampler,)? vk::Sampler::null()][0],
                    image_view: view,
                    image_layout: vk::ImageLayout::$layout,
                })
            }

            /// The same image in another layout.
            #[must_use]
            pub const fn in_layout(self, layout: vk::ImageLayout) -> Self {
                Self(vk::DescriptorImageInfo { image_layout: layout, ..self.0 })
            }
        }

        impl From<$name> for vk::DescriptorImageInfo {
            fn from(image: $name) -> Self {
                image.0
            }
        }
    };
}

image! {
    /// An image with its sampler.
    CombinedImageSampler with sampler in SHADER_READ_ONLY_OPTIMAL
}
image! {
    /// An image that is sampled or fetched from.
    SampledImage in SHADER_READ_ONLY_OPTIMAL
}
image! {
    /// An image that is loaded from and stored to.
    StorageImage in GENERAL
}
image! {
    /// An attachment of the render pass.
    InputAttachment in SHADER_READ_ONLY_OPTIMAL
}
