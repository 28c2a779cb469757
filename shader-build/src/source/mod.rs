//! Loads, decodes and lexes sources, and follows their includes.

mod clues;
mod conditions;
mod content;
mod decode;
mod expand;
pub(crate) mod imports;
mod includes;
mod inputs;
pub(crate) mod lexer;
mod libraries;
mod loader;
mod locate;
mod manifests;
mod mentions;
mod metadata;
mod modules;
mod search;
mod sections;
mod splice;
mod struct_names;

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use conditions::Macros;
pub(crate) use content::{Content, Source};
pub(crate) use decode::decode;
pub(crate) use expand::Expansion;
pub(crate) use includes::{IncludeRequest, Includes};
pub use inputs::Inputs;
pub(crate) use libraries::Libraries;
#[cfg(all(feature = "command", feature = "watch"))]
pub(crate) use loader::Disk;
#[cfg(any(test, feature = "fuzzing", all(feature = "command", feature = "watch")))]
pub(crate) use loader::FileSource;
pub(crate) use loader::Loader;
#[cfg(feature = "command")]
pub(crate) use manifests::INHERITED_COPY;
pub(crate) use manifests::Manifests;
pub(crate) use mentions::Mention;
#[cfg(all(feature = "command", feature = "watch"))]
pub(crate) use modules::module_files;
pub(crate) use search::{Search, SearchPath, portable_name};
#[cfg(feature = "command")]
pub(crate) use search::{header_copy, is_outside};
pub(crate) use splice::{arb_include_extensions, line_name};
pub(crate) use struct_names::declared_structs;
