//! Conversions for vulkano 0.35. Errors are vulkano's own.
//!
//! | For | Use |
//! | --- | --- |
//! | a stage | [`entry_point`], or [`shader_module`] and [`specialization`] |
//! | the pipeline layout | [`pipeline_layout`], or [`set_layout_info`] and [`push_constant_ranges`] |
//! | descriptor sets | [`descriptor_set`] or [`descriptor_writes`], with set structs of [`Vulkano`] |
//! | vertex buffers | [`vertex_input_state`] |
//! | a block that ends with a runtime-sized array | [`Unsized`] |
//!
//! Every generated struct is `BufferContents` as it is, and so can be pushed too:
//! `builder.push_constants(layout, Push::OFFSET, push)`.

mod buffers;
mod enabled;
mod layouts;
mod sets;
mod stages;

use alloc::boxed::Box;
use alloc::string::String;

use vulkano::ValidationError;

pub use buffers::{BufferOf, Unsized};
pub use layouts::{
    pipeline_layout, pipeline_layout_with_samplers, push_constant_ranges, set_layout_info,
};
pub use sets::{Vulkano, descriptor_set, descriptor_writes};
pub use stages::{
    entry_point, entry_point_from, shader_module, specialization, vertex_input_state,
};

fn invalid(context: &'static str, problem: impl Into<String>) -> Box<ValidationError> {
    let problem = problem.into().into();
    Box::new(ValidationError { context: context.into(), problem, ..Default::default() })
}
