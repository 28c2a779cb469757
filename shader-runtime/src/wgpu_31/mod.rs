//! Conversions for wgpu 31, for shaders that were built with `target = "wgpu"`.
//!
//! | For | Use |
//! | --- | --- |
//! | the device | [`required_features`], [`required_limits`] |
//! | a shader module | [`module_descriptor`] |
//! | the pipeline layout and bind groups | [`Layouts`], with set structs of [`Wgpu`] |
//! | vertex buffers | [`VertexBuffers`] |
//! | specialization constants | [`Overrides`] |
//!
//! Push constants need no conversion: `pass.set_immediates(Push::OFFSET, bytes_of(&push))`.

mod error;
mod formats;
mod groups;
mod layouts;
mod module;
mod requirements;
mod vertex;

pub use error::Error;
pub use groups::Wgpu;
pub use layouts::{Layouts, immediate_size, layout_entries};
pub use module::{Overrides, module_descriptor, module_descriptor_from};
pub use requirements::{required_features, required_limits};
pub use vertex::VertexBuffers;
