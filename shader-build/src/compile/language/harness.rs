//! Writes the shaders that include a header, to ask about its constants or its resources.

use crate::model::Stage;
use crate::settings::CompileOptions;
use crate::source::Content;

/// The overloaded function, and the start of the name of each buffer that it writes.
pub(crate) const SINK: &str = "shader_probe_sink";
/// An HLSL constant that is `false`, and no literal.
pub(crate) const TYPED_FALSE: &str = "shader_probe_false";
/// Stands before each macro in the preprocessor's input, to be found again in its output.
pub(crate) const MACRO: &str = "shader_probe_macro";

/// A shader of one stage around a header.
pub(crate) struct Harness {
    pub stage: Stage,
    /// Everything up to the end of the header.
    pub(super) start: String,
    /// The functions that constants are passed to.
    pub(super) sinks: String,
    /// Whatever else the stage needs, up to the body of `main`.
    pub(super) main: String,
}

/// A header whose constants or resources are wanted.
pub(crate) struct ProbedHeader<'a> {
    /// Its file name, as an `#include` beside it spells it.
    pub file: &'a str,
    pub content: &'a Content,
    pub options: &'a CompileOptions,
    /// Whether the compiler has 64-bit integers in HLSL.
    pub has_wide_integers: bool,
    /// Whether `half` and the `min16` types are types of their own, even with 32 bits.
    pub has_distinct_halves: bool,
}

impl ProbedHeader<'_> {
    /// The lines that include it. The header may have a `main` of its own.
    pub fn include(&self) -> String {
        format!("#define main shader_probe_unused\n#include \"{}\"\n#undef main\n", self.file)
    }
}

/// The stages that most headers compile in.
pub(super) const USUAL_STAGES: [Stage; 3] = [Stage::Fragment, Stage::Compute, Stage::Vertex];

pub(super) fn with_vectors(scalar: &str, vector: &str) -> impl Iterator<Item = String> {
    std::iter::once(scalar.to_owned()).chain((2..=4).map(move |size| format!("{vector}{size}")))
}

impl Harness {
    /// For the preprocessor: shows what each macro that is defined expands to.
    pub fn expanding(&self, macros: &[&str]) -> String {
        let line = |(index, name)| format!("#ifdef {name}\n{MACRO} {index} {name}\n#endif\n");
        self.start.clone() + &macros.iter().enumerate().map(line).collect::<String>()
    }

    /// For the compiler: passes each expression to the sink, after its index.
    pub fn evaluating<'n>(&self, names: impl Iterator<Item = &'n str>) -> String {
        let call = |(index, name)| format!("{SINK}({index}, ({name}));\n");
        let calls: String = names.enumerate().map(call).collect();
        format!("{}{}{} {{\n{calls}}}\n", self.start, self.sinks, self.main)
    }

    /// For the compiler: declares what the header does, and nothing else.
    pub fn declaring(&self) -> String {
        format!("{}{} {{}}\n", self.start, self.main)
    }
}
