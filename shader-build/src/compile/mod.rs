//! From source text to a compiler's SPIR-V.

pub(crate) mod backend;
mod compilers;
pub(crate) mod constants;
pub(crate) mod debug_fallback;
mod debug_source;
pub(crate) mod entry_marks;
pub(crate) mod header_probe;
pub(crate) mod language;
mod marked;
pub(crate) mod open_arrays;
pub(crate) mod typos;
mod variants;
pub(crate) mod wgsl;

pub(crate) use backend::contract::{RawModule, SymbolTable};
pub(crate) use compilers::Compilers;
