//! Gives HLSL's narrow types the meaning that they have in DXC, whatever the compiler.

use crate::options::CompileOptions;
use crate::{Compiler, Language};

const SIZES: &[&str] =
    &["", "1", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];

/// Macros that stand in for the types which the job's compiler lacks or reads differently.
pub(super) fn aliases(options: &CompileOptions) -> impl Iterator<Item = (String, String)> {
    let types: &[_] = match (options.language, options.compiler, options.hlsl_16bit_types) {
        // glslang has 16-bit types only under their older names.
        (Language::Hlsl, Compiler::Bundled | Compiler::Glslc, true) => {
            &[("float16_t", "half"), ("int16_t", "min16int"), ("uint16_t", "min16uint")]
        }
        // To slangc these are never 32 bits wide.
        (Language::Hlsl, Compiler::Slangc, false) => &[
            ("half", "float"),
            ("min16float", "float"),
            ("min16int", "int"),
            ("min16uint", "uint"),
        ],
        _ => &[],
    };
    types.iter().flat_map(|(name, stands_for)| {
        SIZES.iter().map(move |size| (format!("{name}{size}"), format!("{stands_for}{size}")))
    })
}
