//! Makes the model from a module's words.

mod declared;
mod descriptors;
mod interface;
mod layout;
mod lengths;
mod limits;
pub mod names;
mod payloads;
mod reader;

mod types;
mod usage;
mod variables;

use super::malformed;
use crate::model::{Diagnostic, Reflection};
use layout::Layouts;
use usage::Usage;
use variables::Variables;

pub use descriptors::Descriptor;
pub use reader::Reader;

/// Reflects a module in which every resource has its binding and every variable its location.
pub fn reflect(words: &[u32]) -> Result<Reflection, Diagnostic> {
    let reader = Reader::new(words)?;
    let usage = Usage::of(&reader.module)?;
    let [_, major, minor, _] = words[1].to_be_bytes();
    let transposed = reader.module.from_hlsl;
    let mut reflection =
        Reflection { version: (major, minor), transposed, ..Reflection::default() };
    reader.requirements(&mut reflection)?;

    let mut used = Vec::new();
    for entry in reader.entries()? {
        if !usage.defines(entry.function) {
            return Err(malformed(format!("it is truncated: `{}` has no code", entry.name)));
        }
        let reached = usage.reached_from(entry.function);
        reflection.entry_points.push(reader.entry_point(&entry, &reached)?);
        used.push(reached);
    }
    if used.is_empty() {
        return Err(Diagnostic::error("the module has no entry point"));
    }
    reflection.spec_constants = reader.spec_constants(&reflection)?;

    let (layouts, declared) = (Layouts::new(&reader), declared::DeclaredTypes::of(&reader.module));
    let mut variables = Variables { reader: &reader, layouts, declared, used };
    variables.resources(&usage, &mut reflection)?;
    variables.others(&mut reflection)?;
    variables.layouts.add_pointees();
    variables.heap_blocks(&mut reflection)?;
    variables.layouts.finish(&mut reflection)?;
    reflection.payloads = reader.payloads(&variables.used);
    reflection.sort();
    Ok(reflection)
}
