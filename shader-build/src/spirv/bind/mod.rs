//! Shifts registers, and settles the bindings, locations and image formats that a source leaves open.

mod bindings;
mod check;
mod formats;
mod locations;
pub mod numbers;
pub mod overlaps;
mod patches;
mod rules;
mod signature;
mod tidy;

use super::reflect::Reader;
use crate::model::{AutomaticNumbers, Compiler, Declarations, Diagnostic, Language};
use crate::spirv::{self, StorageClass};
use rules::Patch;

pub use check::check;
pub use rules::BindRules;

/// Gives every resource and variable its number. It needs the source's declarations, because glslang
/// writes a missing binding as 0.
pub fn assign(
    words: &mut Vec<u32>,
    source: &Declarations,
    options: &BindRules,
    warnings: &mut Vec<Diagnostic>,
) -> Result<AutomaticNumbers, Diagnostic> {
    if options.language == Language::Hlsl {
        patches::mark_constants(words, source)?;
        tidy::remove_stray_bindings(words, source)?;
        warnings.extend(formats::settle(words, source, options)?);
    }
    let mut automatic = AutomaticNumbers::default();
    let (reader, mut patch) = (Reader::new(words)?, Patch::new());
    automatic.bindings = bindings::assign(&reader, source, options, &mut patch)?;
    if options.language == Language::Hlsl {
        warnings.extend(signature::transposed_matrices(&reader)?);
        // DXC's own numbers stand, as its arguments may have chosen another order.
        for class in [StorageClass::Input, StorageClass::Output] {
            if options.compiler != Compiler::Dxc
                && !signature::locate(&reader, source, class, &mut patch)?
            {
                locations::spread_elements(&reader, class, &mut patch)?;
            }
        }
    } else if options.auto_bind {
        locations::assign(&reader, source, options.target, &mut patch, &mut automatic)?;
    }
    spirv::decorate(words, &patch)?;
    Ok(automatic)
}
