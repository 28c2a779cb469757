//! Bindings and locations: shifts registers, and numbers whatever the source left open.

mod bindings;
mod check;
mod declarations;
mod locations;
pub mod numbers;
mod push_constants;
pub mod tokens;

pub use check::check;
use declarations::Declarations;
pub use push_constants::spell_push_constants_for_glslang;

use crate::Diagnostic;
use crate::options::{CompileOptions, Language};
use crate::reflect::Reader;
use crate::spirv::{self, Decoration};
use crate::stored::stored_structs;

/// Decorations to set, by id.
type Patch = Vec<(u32, Decoration, u32)>;

/// The numbers in a module that we chose, in the order of declaration. Linking may change them.
///
/// Vendored results hold this, so its serialised form must stay readable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "command", derive(serde::Serialize))]
pub struct Automatic {
    /// The set and binding of each resource. No other resource has the same pair.
    ///
    /// For OpenGL the class of resource stands in for the set: see [`numbers::space`].
    #[cfg_attr(feature = "command", serde(skip_serializing_if = "Vec::is_empty"))]
    pub bindings: Vec<(u32, u32)>,
    /// The first location of each input, and the number that it takes.
    #[cfg_attr(feature = "command", serde(skip_serializing_if = "Vec::is_empty"))]
    pub inputs: Vec<(u32, u32)>,
    /// Likewise for outputs.
    #[cfg_attr(feature = "command", serde(skip_serializing_if = "Vec::is_empty"))]
    pub outputs: Vec<(u32, u32)>,
    /// Likewise for OpenGL's loose uniforms.
    #[cfg_attr(feature = "command", serde(skip_serializing_if = "Vec::is_empty"))]
    pub uniforms: Vec<(u32, u32)>,
}

stored_structs! { Automatic { bindings, inputs, outputs, uniforms } }

/// Whether [`assign`] wants the preprocessed source.
pub fn needs_source(options: &CompileOptions) -> bool {
    match options.language {
        Language::Hlsl => true,
        Language::Glsl => options.auto_bind || options.relaxed,
        Language::Slang | Language::Spirv => false,
    }
}

/// Makes a compiler's output complete on its own. Without the source it changes nothing, because
/// glslang writes a missing binding as 0.
pub fn assign(
    words: &mut Vec<u32>,
    preprocessed: Option<&str>,
    options: &CompileOptions,
) -> Result<Automatic, Diagnostic> {
    let mut automatic = Automatic::default();
    let Some(text) = preprocessed.filter(|_| needs_source(options)) else { return Ok(automatic) };
    let source = Declarations::scan(text, options.language == Language::Hlsl);
    push_constants::restore(words, &source.tokens)?;
    let (reader, mut patch) = (Reader::new(words)?, Patch::new());
    automatic.bindings = bindings::assign(&reader, &source, options, &mut patch)?;
    // HLSL's compilers number inputs and outputs themselves, in the order of declaration.
    if options.language == Language::Hlsl {
        locations::spread_elements(&reader, &mut patch)?;
    } else if options.auto_bind {
        locations::assign(&reader, &source, options.target, &mut patch, &mut automatic)?;
    }
    spirv::decorate(words, &patch)?;
    Ok(automatic)
}
