//! The Vulkan chores that the examples and tests share, and that have nothing to do with shaders.
//!
//! It needs a Vulkan 1.3 driver at run time, and no SDK. It is made to be short, not fast: every
//! submission is waited for, and every resource lives as long as its [`Gpu`].

mod gpu;
mod memory;
mod picture;
mod pipeline;
mod target;

pub use ash;
pub use gpu::{Gpu, VALIDATE};
pub use memory::{Buffer, Image};
pub use picture::Picture;
pub use target::{DepthTarget, Target};

/// The result of anything here.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
