//! Writes the shaders that include a header and ask about its constants.

use super::candidates::{Candidate, MACRO};
use crate::options::CompileOptions;
use crate::source::{Content, scan};
use crate::{Compiler, Language, Stage};

/// The overloaded function, and the start of the name of each buffer that it writes.
pub(super) const SINK: &str = "shader_probe_sink";

/// The first gives the overloads their types. Headers often leave the others to their shaders.
const EXTENSIONS: &[&str] = &[
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_EXT_buffer_reference2",
    "GL_EXT_control_flow_attributes",
    "GL_EXT_nonuniform_qualifier",
    "GL_EXT_samplerless_texture_functions",
    "GL_EXT_scalar_block_layout",
];

/// Each scalar type, and the start of its vectors' names.
const GLSL_TYPES: &[(&str, &str)] = &[
    ("bool", "bvec"),
    ("int", "ivec"),
    ("uint", "uvec"),
    ("float", "vec"),
    ("double", "dvec"),
    ("float16_t", "f16vec"),
    ("int8_t", "i8vec"),
    ("uint8_t", "u8vec"),
    ("int16_t", "i16vec"),
    ("uint16_t", "u16vec"),
    ("int64_t", "i64vec"),
    ("uint64_t", "u64vec"),
];

/// Layouts without which a stage does not link, and the words by which a header would give each.
const LAYOUTS: &[(Stage, &str, &[&str])] = &[
    (Stage::TessellationControl, "layout(vertices = 1) out;", &["vertices"]),
    (Stage::TessellationEvaluation, "layout(triangles) in;", &["triangles", "quads", "isolines"]),
    (
        Stage::Geometry,
        "layout(triangles) in;",
        &["points", "lines", "triangles", "lines_adjacency", "triangles_adjacency"],
    ),
    (Stage::Geometry, "layout(points) out;", &["points", "line_strip", "triangle_strip"]),
    (Stage::Geometry, "layout(max_vertices = 1) out;", &["max_vertices"]),
    (Stage::Mesh, "layout(triangles) out;", &["points", "lines", "triangles"]),
    (Stage::Mesh, "layout(max_vertices = 3, max_primitives = 1) out;", &["max_vertices"]),
];

/// A shader of one stage around a header.
pub(super) struct Harness {
    pub stage: Stage,
    /// Everything up to the end of the header.
    start: String,
    /// Everything after it, up to the body of `main`.
    middle: String,
}

/// The harnesses to try, the likeliest first.
pub(super) fn harnesses(options: &CompileOptions, file: &str, code: &str) -> Vec<Harness> {
    // The header may have a `main` of its own.
    let include = format!("#define main shader_probe_unused\n#include \"{file}\"\n#undef main\n");
    let mut stages = vec![Stage::Fragment, Stage::Compute, Stage::Vertex];
    if options.language != Language::Glsl {
        let harness = |stage| {
            let threads = if stage == Stage::Compute { "[numthreads(1, 1, 1)] " } else { "" };
            Harness {
                stage,
                start: include.clone(),
                middle: format!("{}{threads}void main()", hlsl_overloads(options)),
            }
        };
        return stages.into_iter().map(harness).collect();
    }
    let others: Vec<_> = Stage::all().filter(|stage| !stages.contains(stage)).collect();
    stages.extend(others);
    let harness = |stage: Stage| {
        let of_stage = match stage {
            Stage::Task | Stage::Mesh => Some("GL_EXT_mesh_shader"),
            _ => stage.is_ray_tracing().then_some("GL_EXT_ray_tracing"),
        };
        let extensions = EXTENSIONS.iter().copied().chain(of_stage);
        let extensions: String =
            extensions.map(|name| format!("#extension {name} : enable\n")).collect();
        let layouts = LAYOUTS
            .iter()
            .filter(|(of, layout, words)| *of == stage && !declares(code, layout, words));
        let layouts: String = layouts.map(|(_, layout, _)| *layout).collect();
        let middle = format!("{layouts}\n{}void main()", glsl_overloads());
        Harness { stage, start: format!("#version 460\n{extensions}{include}"), middle }
    };
    stages.into_iter().map(harness).collect()
}

/// Whether `code` has one of `words` in a layout that ends, as `layout` does, in `in;` or `out;`.
fn declares(code: &str, layout: &str, words: &[&str]) -> bool {
    let direction = layout.rsplit(' ').next().unwrap_or_default().trim_end_matches(';');
    let mut offsets = words.iter().flat_map(|word| scan::find_word(code, word));
    offsets.any(|offset| {
        code[offset..].split_once(';').is_some_and(|(rest, _)| rest.trim_end().ends_with(direction))
    })
}

fn with_vectors(scalar: &str, vector: &str) -> impl Iterator<Item = String> {
    std::iter::once(scalar.to_owned()).chain((2..=4).map(move |size| format!("{vector}{size}")))
}

/// `const in` passes by value, so the call holds the constant itself.
fn glsl_overloads() -> String {
    let types = GLSL_TYPES.iter().flat_map(|(scalar, vector)| with_vectors(scalar, vector));
    let overload = |ty: String| {
        format!("void {SINK}(const in int {SINK}_index, const in {ty} {SINK}_value) {{}}\n")
    };
    types.map(overload).collect()
}

/// Most HLSL compilers inline calls and drop what has no effect, so these store their argument.
fn hlsl_overloads(options: &CompileOptions) -> String {
    let mut scalars = vec!["bool", "int", "uint", "float", "double"];
    if options.hlsl_16bit_types || options.language == Language::Slang {
        scalars.extend(["float16_t", "int16_t", "uint16_t"]);
    }
    if matches!(options.compiler, Compiler::Dxc | Compiler::Slangc) {
        scalars.extend(["int64_t", "uint64_t"]);
    }
    let signature =
        |ty: &str| format!("void {SINK}(const int {SINK}_index, const {ty} {SINK}_value)");
    let mut text = String::new();
    for ty in scalars.into_iter().flat_map(|scalar| with_vectors(scalar, scalar)) {
        let stored = ty.replace("bool", "uint");
        text += &format!("RWStructuredBuffer<{stored}> {SINK}_{ty};\n");
        text += &format!(
            "{} {{ {SINK}_{ty}[{SINK}_index] = {stored}({SINK}_value); }}\n",
            signature(&ty)
        );
    }
    // Without these, a matrix would be cut down to a vector or a scalar.
    for ty in (2..=4).flat_map(|rows| (2..=4).map(move |columns| format!("float{rows}x{columns}")))
    {
        text += &format!("{} {{}}\n", signature(&ty));
    }
    text
}

impl Harness {
    /// For the preprocessor: shows what each macro that is defined expands to.
    pub fn expanding(&self, macros: &[&str]) -> String {
        let line = |(index, name)| format!("#ifdef {name}\n{MACRO} {index} {name}\n#endif\n");
        self.start.clone() + &macros.iter().enumerate().map(line).collect::<String>()
    }

    /// For the compiler: passes each candidate to the sink, after its index.
    pub fn evaluating(&self, candidates: &[Candidate]) -> String {
        let call = |(index, candidate): (usize, &Candidate)| {
            format!("{SINK}({index}, ({}));\n", candidate.name)
        };
        let calls: String = candidates.iter().enumerate().map(call).collect();
        format!("{}{} {{\n{calls}}}\n", self.start, self.middle)
    }
}

/// The header's text with any `#version` blanked, since the shader around it has one.
pub(super) fn without_version(header: &Content) -> String {
    let mut text = header.text.clone();
    if let Some(version) =
        scan::directives(header.code()).find(|directive| directive.name == "version")
    {
        let length = version.name.len() + version.rest.trim_end().len();
        text.replace_range(version.offset..version.offset + length, &" ".repeat(length));
    }
    text
}
