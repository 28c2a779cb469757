//! GLSL.

use super::harness::{Harness, ProbedHeader, SINK, USUAL_STAGES, with_vectors};
use super::{SourceLanguage, declarations};
use crate::model::{Declarations, Stage};
use crate::settings::CompileOptions;
use crate::source::lexer;

/// The extensions of a harness. The first gives the overloads their types, and headers often leave
/// the others to the shaders that include them.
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

pub(super) struct Glsl;

impl SourceLanguage for Glsl {
    fn entry_attributes(&self) -> &'static [&'static str] {
        &[]
    }

    fn marked_entry_points(&self, _: &[&str]) -> Vec<(String, Option<Stage>)> {
        Vec::new()
    }

    fn needs_declarations(&self, options: &CompileOptions) -> bool {
        options.auto_bind || options.relaxed
    }

    fn declarations<'s>(&self, tokens: &[&'s str]) -> Declarations<'s> {
        declarations::scan(tokens, false)
    }

    fn constant_qualifiers(&self) -> &'static [&'static str] {
        &["const"]
    }

    fn harnesses(&self, header: &ProbedHeader) -> Vec<Harness> {
        let tokens: Vec<_> = lexer::tokens(&header.content.text).collect();
        let (code, include) = (&lexer::texts(&tokens), header.include());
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
            let start = format!("#version 460\n{extensions}{include}");
            Harness {
                stage,
                start,
                sinks: glsl_overloads(),
                main: format!("{layouts}\nvoid main()"),
            }
        };
        let others = Stage::all().filter(|stage| !USUAL_STAGES.contains(stage));
        USUAL_STAGES.into_iter().chain(others).map(harness).collect()
    }
}

/// Whether `code` has one of `words` in a layout that ends, as `layout` does, in `in;` or `out;`.
fn declares(code: &[&str], layout: &str, words: &[&str]) -> bool {
    let direction = layout.rsplit(' ').next().unwrap_or_default().trim_end_matches(';');
    code.split(|token| *token == ";").any(|statement| {
        statement.last() == Some(&direction) && words.iter().any(|word| statement.contains(word))
    })
}

/// `const in` passes by value, so the call holds the constant itself.
fn glsl_overloads() -> String {
    let types = GLSL_TYPES.iter().flat_map(|(scalar, vector)| with_vectors(scalar, vector));
    let overload = |ty: String| {
        format!("void {SINK}(const in int {SINK}_index, const in {ty} {SINK}_value) {{}}\n")
    };
    types.map(overload).collect()
}
