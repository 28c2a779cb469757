//! Translates a linked module into another language: WGSL with naga, and the rest with SPIRV-Cross.

#[cfg(feature = "emit")]
mod cross;
#[cfg(any(feature = "wgpu", feature = "emit"))]
mod discards;
#[cfg_attr(not(feature = "emit"), allow(dead_code, reason = "the translators use the rest"))]
mod entry;
#[cfg(feature = "wgpu")]
mod wgsl;

use crate::compile::backend::glslang::Pool;
use crate::model::{Diagnostic, Emit, TRANSLATION_MARK, Translation};
use crate::plan::Job;
pub(crate) use entry::LinkedEntry;

/// Names the exact translator of a language, or else the Cargo feature that would add it.
pub(crate) fn identity(language: Emit, is_shared: bool) -> Result<&'static str, &'static str> {
    let (feature, is_on) = match language {
        Emit::Wgsl => ("wgpu", cfg!(feature = "wgpu")),
        _ if is_shared => ("emit", cfg!(feature = "emit")),
        _ => ("spirv-cross", cfg!(feature = "spirv-cross")),
    };
    if is_on { Ok(shader_worker::IDENTITY) } else { Err(feature) }
}

/// The language must have an [`identity`]. `reflected` is the module with all that its source declares.
#[cfg_attr(not(all(feature = "wgpu", feature = "emit")), allow(unused_variables))]
pub(crate) fn run(
    pool: &Pool,
    job: &Job,
    entry: &LinkedEntry,
    reflected: &[u32],
    language: Emit,
) -> Result<Translation, Vec<Diagnostic>> {
    let translation: Option<Translation> = match language {
        #[cfg(feature = "wgpu")]
        Emit::Wgsl => Some(wgsl::translate(pool, job, entry, reflected)?),
        #[cfg(feature = "emit")]
        Emit::Msl | Emit::Hlsl | Emit::Glsl330 | Emit::Glsl300Es => {
            Some(cross::translate(pool, job, entry, language)?)
        }
        #[cfg(not(all(feature = "wgpu", feature = "emit")))]
        _ => None,
    };
    let translation = translation.expect("the driver has asked for the translator's identity");
    let source = format!("{}\n\n{TRANSLATION_MARK}\n", translation.source.trim_end());
    Ok(Translation { source, ..translation })
}
