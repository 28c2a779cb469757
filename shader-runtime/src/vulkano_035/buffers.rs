//! Buffers that hold generated structs.

use core::alloc::Layout;
use core::fmt;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

use vulkano::buffer::{BufferContents, BufferContentsLayout, Subbuffer};
use vulkano::descriptor_set::DescriptorBufferInfo;

use crate::RuntimeArray;

/// A whole block that ends with a runtime-sized array, for `Buffer::new_unsized`.
#[repr(C)]
pub struct Unsized<T: RuntimeArray> {
    /// The members before the array.
    pub header: T,
    /// The array.
    pub elements: [T::Element],
}

// SAFETY: any bits are a header and elements, as both are `Pod`. `LAYOUT` is that of this
// `repr(C)` struct, and `ptr_from_slice` keeps the address and stays within the slice.
unsafe impl<T> BufferContents for Unsized<T>
where
    T: RuntimeArray<Element: Send + Sync> + Send + Sync,
{
    const LAYOUT: BufferContentsLayout = {
        let is_aligned = T::OFFSET.is_multiple_of(align_of::<T::Element>());
        assert!(is_aligned && T::OFFSET == size_of::<T>(), "the array must follow its header");
        let elements = BufferContentsLayout::from_slice(Layout::new::<T::Element>());
        if size_of::<T>() == 0 {
            assert!(align_of::<T>() <= align_of::<T::Element>());
            elements
        } else {
            BufferContentsLayout::from_field_layouts(&[Layout::new::<T>()], elements)
        }
    };

    unsafe fn ptr_from_slice(slice: NonNull<[u8]>) -> *mut Self {
        // The size of a Rust value is a multiple of its alignment.
        let size = slice.len() - slice.len() % align_of::<T>();
        let len = size.saturating_sub(size_of::<T>()) / size_of::<T::Element>();
        ptr::slice_from_raw_parts_mut(slice.as_ptr().cast::<T::Element>(), len) as *mut Self
    }
}

/// A buffer that holds the block `T`, as a field of a set struct.
///
/// Make it with `.into()` from a `Subbuffer<T>` or a `Subbuffer<Unsized<T>>`. From a
/// `Subbuffer<[T]>` it binds the first element, and a dynamic offset then picks another.
pub struct BufferOf<T>(pub(super) DescriptorBufferInfo, PhantomData<fn() -> T>);

impl<T> BufferOf<T> {
    /// A range of any buffer, which the caller knows to hold a `T`.
    pub fn from_range(info: DescriptorBufferInfo) -> Self {
        Self(info, PhantomData)
    }

    /// All of any buffer, which the caller knows to hold a `T`.
    pub fn from_any(buffer: Subbuffer<impl ?Sized>) -> Self {
        let range = 0..buffer.size();
        Self::from_range(DescriptorBufferInfo { buffer: buffer.into_bytes(), range })
    }
}

impl<T: RuntimeArray> BufferOf<T> {
    /// The elements of a block that is nothing but its array. With a header it does not compile.
    pub fn from_elements(buffer: Subbuffer<[T::Element]>) -> Self {
        const { assert!(T::OFFSET == 0, "this block has a header: use `Unsized`") };
        Self::from_any(buffer)
    }
}

impl<T> From<Subbuffer<T>> for BufferOf<T> {
    fn from(buffer: Subbuffer<T>) -> Self {
        Self::from_any(buffer)
    }
}

impl<T: RuntimeArray> From<Subbuffer<Unsized<T>>> for BufferOf<T> {
    fn from(buffer: Subbuffer<Unsized<T>>) -> Self {
        Self::from_any(buffer)
    }
}

impl<T> From<Subbuffer<[T]>> for BufferOf<T> {
    fn from(buffer: Subbuffer<[T]>) -> Self {
        let range = 0..size_of::<T>() as u64;
        Self::from_range(DescriptorBufferInfo { buffer: buffer.into_bytes(), range })
    }
}

impl<T> Clone for BufferOf<T> {
    fn clone(&self) -> Self {
        Self::from_range(self.0.clone())
    }
}

impl<T> fmt::Debug for BufferOf<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
