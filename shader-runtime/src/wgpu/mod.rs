//! The body of `wgpu_30` and `wgpu_31`. Each compiles it, and supplies `wgpu` and what differs.

mod error;
mod formats;
mod groups;
mod layouts;
mod module;
mod pass;
mod requirements;
mod vertex;
mod web;

use super::{DEBUG_PRINTF, SNORM_10_10_10_2, spirv_source, wgpu};
pub use error::Error;
pub use groups::Wgpu;
pub use layouts::{Layouts, immediate_size, layout_entries};
pub use module::{Overrides, module_descriptor, module_descriptor_from, module_descriptor_with};
pub use pass::Pass;
pub use requirements::{required_features, required_limits};
pub use vertex::VertexBuffers;
