//! Reads, edits, reflects, numbers and links SPIR-V modules. It sees no source text.

pub(crate) mod bind;
mod constants;
pub(crate) mod copies;
pub(crate) mod debug_info;
#[cfg(any(feature = "wgpu", feature = "emit"))]
#[cfg_attr(not(feature = "wgpu"), allow(dead_code, reason = "wgpu's rewrites use the rest"))]
pub(crate) mod editor;
mod instruction;
pub(crate) mod link;
mod literals;
pub(crate) mod lookups;
mod module;
mod patch;
pub(crate) mod reflect;
pub(crate) mod remove;
mod retype;

pub(crate) use constants::{Evaluated, ModuleConstants, SCALARS};
pub use instruction::{
    HEADER_WORDS, Instruction, Instructions, encode, instructions, malformed, string, string_words,
    words_from_bytes,
};
pub use literals::literals;
pub use module::{Global, Module, Producer};
pub use patch::{decorate, flag, pass_over_nan, rename};
pub use spirv_enums::{Decoration, Op, StorageClass};
