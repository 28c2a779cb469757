//! `target = "wgpu"`: rewrites a module into the SPIR-V that naga reads, and checks that it does.
//!
//! What changes the interface happens before reflection, in [`prepare`]. What only naga needs to
//! see happens after optimisation, in [`finish`].

mod calls;
mod constants;
mod editor;
mod handles;
mod matrices;
mod misreadings;
mod refusals;
mod samplers;
mod stages;
mod tidy;
mod validate;
mod varyings;

use crate::options::CompileOptions;
use crate::{Compiler, Diagnostic, Language};
use editor::Editor;
pub(crate) use stages::{check_stage, check_varyings};

/// Splits combined image samplers, and mends whatever else naga needlessly refuses.
pub(crate) fn prepare(words: &[u32]) -> Result<Vec<u32>, Vec<Diagnostic>> {
    refusals::of_features(words)?;
    validate::guarded(|| {
        let mut module = Editor::parse(words)?;
        refusals::of_declarations(&module)?;
        tidy::strip_lines(&mut module);
        tidy::state_access(&mut module);
        constants::lower(&mut module)?;
        calls::inline_handles(&mut module)?;
        samplers::split(&mut module)?;
        Ok(module.into_words()?)
    })
}

/// The module to ship, once naga has accepted it. `optimized` is what SPIRV-Tools made of
/// `prepared`, if anything.
pub(crate) fn finish(
    prepared: &[u32],
    optimized: Option<Vec<u32>>,
    options: &CompileOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u32>, Vec<Diagnostic>> {
    let errors = match optimized.as_deref().map(accept) {
        None => return accept(prepared),
        Some(Ok(words)) => return Ok(words),
        Some(Err(errors)) => errors,
    };
    if options.language == Language::Hlsl && options.compiler == Compiler::Bundled {
        // It was not legal before SPIRV-Tools.
        return Err(errors);
    }
    // If the source is at fault, this module still has the names to say where.
    let words = accept(prepared)?;
    let warning = Diagnostic::warning("the module is not optimised: wgpu would refuse the result");
    warnings.push(errors.iter().map(Diagnostic::message).fold(warning, Diagnostic::with_note));
    Ok(words)
}

fn accept(words: &[u32]) -> Result<Vec<u32>, Vec<Diagnostic>> {
    validate::guarded(|| {
        let mut module = Editor::parse(words)?;
        misreadings::check(&module)?;
        matrices::expand(&mut module);
        varyings::flatten(&mut module)?;
        varyings::state_flat(&mut module);
        tidy::name_row_major_structs(&mut module);
        tidy::mark(&mut module);
        let words = module.into_words()?;
        validate::with_naga(&words)?;
        Ok(words)
    })
}

/// The error for something that wgpu does not take.
fn refusal(construct: impl std::fmt::Display, fix: &str) -> Diagnostic {
    Diagnostic::error(format!("wgpu does not support {construct}")).with_help(fix)
}

/// Success if there are no `errors`.
fn all_clear(mut errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    let mut seen = std::collections::HashSet::new();
    errors.retain(|error| seen.insert(error.message().to_owned()));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
