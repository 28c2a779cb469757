//! Padding, and values that carry it.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

use super::zeroed;

/// `N` bytes that no shader reads. All paddings are equal.
#[derive(Clone, Copy)]
#[repr(transparent)]
#[doc(hidden)]
pub struct Padding<const N: usize>([u8; N]);

// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Zeroable for Padding<N> {}
// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Pod for Padding<N> {}

impl<const N: usize> Padding<N> {
    /// Zeros.
    pub const fn new() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Eq for Padding<N> {}

impl<const N: usize> PartialOrd for Padding<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Ord for Padding<N> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<const N: usize> Hash for Padding<N> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Padding<{N}>")
    }
}

/// An array element that is followed by `PAD` bytes, like each `float` of an array under std140.
///
/// It is packed, which makes it `Pod` for any `T` and `PAD`. So `value` can be read and assigned,
/// in whole or in part, but not borrowed.
///
/// ```
/// use shader_runtime::Padded;
///
/// let mut heights: [Padded<f32, 12>; 3] = Padded::array([1.0, 2.0, 3.0]);
/// heights[0].value = 5.0;
/// heights[1] = 6.0.into();
/// assert_eq!(heights.map(Padded::get), [5.0, 6.0, 3.0]);
/// assert_eq!(size_of_val(&heights), 48);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed)]
pub struct Padded<T: Copy, const PAD: usize> {
    /// The value.
    pub value: T,
    padding: Padding<PAD>,
}

/// A value whose own alignment would change a size or an offset, like the `u64` of
/// `{ uint64_t; uint }` or the `glam::Mat4` of `{ mat4; float }`.
pub type Unaligned<T> = Padded<T, 0>;

// SAFETY: as for `Pod`.
unsafe impl<T: Pod, const PAD: usize> Zeroable for Padded<T, PAD> {}
// SAFETY: both fields are `Pod`, and a packed struct has no gaps.
unsafe impl<T: Pod, const PAD: usize> Pod for Padded<T, PAD> {}

impl<T: Pod, const PAD: usize> Padded<T, PAD> {
    /// `value`, with zeros after it.
    pub const fn new(value: T) -> Self {
        Self { value, padding: Padding::new() }
    }

    /// Pads each of `values`.
    pub const fn array<const N: usize>(values: [T; N]) -> [Self; N] {
        let (mut padded, mut index) = (zeroed::<[Self; N]>(), 0);
        while index < N {
            padded[index].value = values[index];
            index += 1;
        }
        padded
    }

    /// The value.
    pub const fn get(self) -> T {
        self.value
    }
}

impl<T: Pod, const PAD: usize> From<T> for Padded<T, PAD> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Pod, const PAD: usize> Default for Padded<T, PAD> {
    fn default() -> Self {
        zeroed()
    }
}

impl<T: Pod + fmt::Debug, const PAD: usize> fmt::Debug for Padded<T, PAD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// An array whose last element has no padding, because the next member lies there.
///
/// HLSL packs constant buffers so. `LAST` is the index of the last element, and the others are
/// followed by `PAD` bytes each.
///
/// ```
/// let mut gusts = shader_runtime::TrimmedArray::<[f32; 2], 8, 2>::from([[0.0; 2]; 3]);
/// gusts.set(2, [1.0, 2.0]);
/// assert_eq!((gusts.get(2), gusts.get(3)), (Some([1.0, 2.0]), None));
/// assert_eq!(size_of_val(&gusts), 40);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct TrimmedArray<T: Copy, const PAD: usize, const LAST: usize> {
    others: [Padded<T, PAD>; LAST],
    last: Unaligned<T>,
}

// SAFETY: as for `Pod`.
unsafe impl<T: Pod, const PAD: usize, const LAST: usize> Zeroable for TrimmedArray<T, PAD, LAST> {}
// SAFETY: both fields are `Pod` and aligned to 1, so there are no gaps.
unsafe impl<T: Pod, const PAD: usize, const LAST: usize> Pod for TrimmedArray<T, PAD, LAST> {}

impl<T: Pod, const PAD: usize, const LAST: usize> TrimmedArray<T, PAD, LAST> {
    /// The number of its elements.
    pub const LEN: usize = LAST + 1;

    /// The array of `values`. It does not compile unless there are [`Self::LEN`] of them.
    pub const fn new<const N: usize>(values: [T; N]) -> Self {
        const { assert!(N == Self::LEN, "the shader's array has another length") };
        let (mut array, mut index) = (zeroed::<Self>(), 0);
        while index < N {
            array.set(index, values[index]);
            index += 1;
        }
        array
    }

    /// The element at `index`, if there is one.
    pub const fn get(&self, index: usize) -> Option<T> {
        match index {
            _ if index < LAST => Some(self.others[index].value),
            _ if index == LAST => Some(self.last.value),
            _ => None,
        }
    }

    /// Replaces the element at `index`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub const fn set(&mut self, index: usize, value: T) {
        if index == LAST { self.last.value = value } else { self.others[index].value = value }
    }

    /// Its elements.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..Self::LEN).filter_map(|index| self.get(index))
    }
}

impl<T: Pod, const PAD: usize, const LAST: usize, const N: usize> From<[T; N]>
    for TrimmedArray<T, PAD, LAST>
{
    fn from(values: [T; N]) -> Self {
        Self::new(values)
    }
}

impl<T: Pod, const PAD: usize, const LAST: usize> Default for TrimmedArray<T, PAD, LAST> {
    fn default() -> Self {
        zeroed()
    }
}

impl<T: Pod + fmt::Debug, const PAD: usize, const LAST: usize> fmt::Debug
    for TrimmedArray<T, PAD, LAST>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
