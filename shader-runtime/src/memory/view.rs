//! Blocks in place: in mapped memory or on the heap, and never on the stack.

use core::fmt;

use bytemuck::Pod;

/// Why bytes cannot be seen as a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewError {
    /// There are too few of them.
    #[non_exhaustive]
    TooShort {
        /// The size of the block, without any runtime-sized array.
        needed: usize,
        /// The number of bytes.
        found: usize,
    },
    /// They do not start at a multiple of the type's alignment.
    #[non_exhaustive]
    Misaligned {
        /// That alignment.
        alignment: usize,
    },
}

impl fmt::Display for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort { needed, found } => {
                write!(f, "the block takes {needed} bytes, but there are only {found}")
            }
            Self::Misaligned { alignment } => {
                write!(f, "the bytes do not start at a multiple of {alignment}")
            }
        }
    }
}

impl core::error::Error for ViewError {}

fn check(bytes: &[u8], needed: usize, alignment: usize) -> Result<(), ViewError> {
    if bytes.len() < needed {
        Err(ViewError::TooShort { needed, found: bytes.len() })
    } else if !bytes.as_ptr().addr().is_multiple_of(alignment) {
        Err(ViewError::Misaligned { alignment })
    } else {
        Ok(())
    }
}

/// The `T` at the start of `bytes`.
///
/// # Errors
/// If they are too few or misaligned.
pub fn view<T: Pod>(bytes: &[u8]) -> Result<&T, ViewError> {
    check(bytes, size_of::<T>(), align_of::<T>())?;
    Ok(bytemuck::from_bytes(&bytes[..size_of::<T>()]))
}

/// The `T` at the start of `bytes`, to write to.
///
/// # Errors
/// If they are too few or misaligned.
pub fn view_mut<T: Pod>(bytes: &mut [u8]) -> Result<&mut T, ViewError> {
    check(bytes, size_of::<T>(), align_of::<T>())?;
    Ok(bytemuck::from_bytes_mut(&mut bytes[..size_of::<T>()]))
}

/// A zeroed `T` on the heap, however large it is.
#[cfg(feature = "alloc")]
pub fn boxed<T: Pod>() -> alloc::boxed::Box<T> {
    bytemuck::zeroed_box()
}

/// A block that ends with a runtime-sized array.
///
/// The struct itself is the header: whatever comes before the array, which may be nothing.
///
/// Do not implement it yourself: it may gain required items in any release.
pub trait RuntimeArray: Pod {
    /// One element, with its padding.
    type Element: Pod;

    /// Where the array starts.
    const OFFSET: usize = size_of::<Self>();

    /// The distance between elements.
    const STRIDE: usize = size_of::<Self::Element>();

    /// The bytes that the block takes with `len` elements.
    ///
    /// # Panics
    /// If that is more than a `usize` holds.
    #[track_caller]
    fn size_for(len: usize) -> usize {
        let size = len.checked_mul(Self::STRIDE).and_then(|size| size.checked_add(Self::OFFSET));
        size.expect("the size of the block overflows")
    }

    /// The number of whole elements in a block of `size` bytes, as the shader counts them.
    fn len_for(size: usize) -> usize {
        size.saturating_sub(Self::OFFSET).checked_div(Self::STRIDE).unwrap_or(0)
    }

    /// The header in `bytes`, and as many whole elements as follow it.
    ///
    /// # Errors
    /// If the bytes are misaligned, or too few for the header.
    fn split(bytes: &[u8]) -> Result<(&Self, &[Self::Element]), ViewError> {
        let (header, elements) = bytes[..used::<Self>(bytes)?].split_at(Self::OFFSET);
        Ok((view(header)?, bytemuck::cast_slice(elements)))
    }

    /// As [`Self::split`], to write to.
    ///
    /// # Errors
    /// If the bytes are misaligned, or too few for the header.
    fn split_mut(bytes: &mut [u8]) -> Result<(&mut Self, &mut [Self::Element]), ViewError> {
        let used = used::<Self>(bytes)?;
        let (header, elements) = bytes[..used].split_at_mut(Self::OFFSET);
        Ok((view_mut(header)?, bytemuck::cast_slice_mut(elements)))
    }

    /// The bytes of this header followed by `elements`, to upload.
    #[cfg(feature = "alloc")]
    fn to_bytes(&self, elements: &[Self::Element]) -> alloc::vec::Vec<u8> {
        [bytemuck::bytes_of(self), bytemuck::cast_slice(elements)].concat()
    }
}

/// How many of `bytes` the header and its whole elements take.
fn used<T: RuntimeArray>(bytes: &[u8]) -> Result<usize, ViewError> {
    check(bytes, T::OFFSET, align_of::<T>())?;
    check(&bytes[T::OFFSET..], 0, align_of::<T::Element>())?;
    Ok(T::size_for(T::len_for(bytes.len())))
}
