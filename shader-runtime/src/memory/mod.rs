//! Types for what shaders keep in memory and Rust has no type for.

pub(crate) mod address;
pub(crate) mod half;
pub(crate) mod matrix;
pub(crate) mod padded;
pub(crate) mod view;

#[doc(hidden)]
pub const fn zeroed<T: bytemuck::Zeroable>() -> T {
    // SAFETY: `Zeroable` promises that zeros are a `T`.
    unsafe { core::mem::zeroed() }
}
