//! The shaders that the manual's snippets use. The snippets are this crate's doctests.

shader_runtime::include_generated!();

// Each page has a folder here, and reads as if its shaders were directly under `shaders/`.
pub use self::{variants::*, vulkano::*, wgpu::*, wgsl::*};

#[cfg(doctest)]
mod pages {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}
