//! Puts the text of each source into a module, where debuggers such as RenderDoc look for it.
//!
//! A compiler would store the spliced or rewritten text that it was given.

mod encoding;
mod full;
mod lines;
mod writer;

use crate::model::{DebugInfo, Diagnostic};
use crate::settings::CompileOptions;

/// `sources` pairs names with texts.
pub(super) fn embed(
    words: &mut Vec<u32>,
    sources: &[(String, &str)],
    options: &CompileOptions,
) -> Result<(), Diagnostic> {
    match options.debug_info {
        DebugInfo::None => Ok(()),
        DebugInfo::Lines => lines::embed(words, sources),
        DebugInfo::Full => full::embed(words, sources, options.language),
    }
}
