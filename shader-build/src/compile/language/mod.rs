//! What differs between the source languages. Each is one file that implements `SourceLanguage`.

mod contract;
mod declarations;
mod glsl;
pub(super) mod harness;
mod hlsl;
mod hlsl_types;
mod slang;
mod statement;

use crate::model::Language;

pub(crate) use contract::SourceLanguage;

/// `None` for SPIR-V, which has no text, and for WGSL, which has no preprocessor.
pub(crate) fn of(language: Language) -> Option<&'static dyn SourceLanguage> {
    match language {
        Language::Glsl => Some(&glsl::Glsl),
        Language::Hlsl => Some(&hlsl::Hlsl),
        Language::Slang => Some(&slang::Slang),
        Language::Spirv | Language::Wgsl => None,
    }
}
