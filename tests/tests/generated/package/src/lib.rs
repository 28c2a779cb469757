//! The generated code, under the strictest lints that it promises to pass.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub)]
#![deny(clippy::all, clippy::pedantic)]

/// As a library exports it.
pub mod shaders {
    include!("../generated/shaders.rs");
}

/// As a program has it, using next to nothing.
mod unused {
    include!("../generated/shaders.rs");
}

/// The number of shaders.
pub const COUNT: usize = unused::ALL.len();

/// Stands in for the `Lamp` of `substituted.frag`.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lamp {
    /// Where it is.
    pub place: glam::Vec3,
    /// How far it shines.
    pub reach: f32,
}
