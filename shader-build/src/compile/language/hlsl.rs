//! HLSL.

use super::harness::{Harness, ProbedHeader, SINK, TYPED_FALSE, USUAL_STAGES, with_vectors};
use super::{SourceLanguage, declarations};
use crate::model::{Declarations, Stage};
use crate::settings::CompileOptions;
use crate::source::lexer;
use crate::support::text::is_identifier;

pub(super) struct Hlsl;

impl SourceLanguage for Hlsl {
    fn entry_attributes(&self) -> &'static [&'static str] {
        &["shader", "numthreads"]
    }

    fn marked_entry_points(&self, tokens: &[&str]) -> Vec<(String, Option<Stage>)> {
        marked_entry_points(tokens)
    }

    fn needs_declarations(&self, _: &CompileOptions) -> bool {
        true
    }

    fn declarations<'s>(&self, tokens: &[&'s str]) -> Declarations<'s> {
        declarations::scan(tokens, true)
    }

    /// Without `static`, a global is a uniform.
    fn constant_qualifiers(&self) -> &'static [&'static str] {
        &["static", "const"]
    }

    fn harnesses(&self, header: &ProbedHeader) -> Vec<Harness> {
        harnesses(header, header.options.hlsl_16bit_types)
    }
}

/// The functions that `[shader("..")]` or `[numthreads(..)]` mark, with the stage of the former.
fn marked_entry_points(tokens: &[&str]) -> Vec<(String, Option<Stage>)> {
    let mut entries: Vec<(String, Option<Stage>)> = Vec::new();
    for run in lexer::attributes(tokens).chunk_by(|a, b| a.subject.len() == b.subject.len()) {
        let named = |name: &str| {
            run.iter().rfind(|it| it.name.eq_ignore_ascii_case(name) && !it.arguments.is_empty())
        };
        let Some(mark) = named("shader").or(named("numthreads")) else { continue };
        let stage =
            named("shader").and_then(|it| Stage::from_name(it.arguments[0].trim_matches('"')));
        let signature = mark.subject.split(|token| matches!(*token, "(" | ";" | "{")).next();
        let Some(signature @ [.., name]) = signature else { continue };
        // Compilers pass over a stray `[numthreads]` on a helper, which is one if it returns a value.
        let is_entry = stage.is_some() || signature.contains(&"void");
        // A prototype may come before the function, with the same attributes.
        if is_entry && is_identifier(name) && entries.iter().all(|(known, _)| known != name) {
            entries.push(((*name).to_owned(), stage));
        }
    }
    entries
}

pub(super) fn harnesses(header: &ProbedHeader, has_narrow_types: bool) -> Vec<Harness> {
    let overloads = overloads(header, has_narrow_types);
    let harness = |stage| {
        let threads = if stage == Stage::Compute { "[numthreads(1, 1, 1)] " } else { "" };
        Harness {
            stage,
            start: header.include(),
            sinks: overloads.clone(),
            main: format!("{threads}void main()"),
        }
    };
    USUAL_STAGES.map(harness).into()
}

/// Most HLSL compilers inline calls and drop what has no effect, so these store their argument.
fn overloads(header: &ProbedHeader, has_narrow_types: bool) -> String {
    let mut scalars = vec!["bool", "int", "uint", "float", "double"];
    if has_narrow_types {
        scalars.extend(["float16_t", "int16_t", "uint16_t"]);
    } else if header.has_distinct_halves {
        scalars.extend(["half", "min16float", "min16int", "min16uint"]);
    }
    if header.has_wide_integers {
        scalars.extend(["int64_t", "uint64_t"]);
    }
    let signature =
        |ty: &str| format!("void {SINK}(const int {SINK}_index, const {ty} {SINK}_value)");
    let mut text = format!("static const bool {TYPED_FALSE} = false;\n");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_mark_entry_points() {
        let code = "[[vk::binding(0)]] Texture2D a[2];\n[shader(\"pixel\")]\nfloat4 ps (float2 uv[1]) {}\n\
                    [numthreads(8, 8, 1)] bool helper() {} [numthreads(8, 8, 1)] void cs() {}\n[numthreads(1,1,1)][shader(\"mesh\")] void ms() {} [";
        let expected = [("ps", Some(Stage::Fragment)), ("cs", None), ("ms", Some(Stage::Mesh))];
        assert_eq!(
            marked_entry_points(&lexer::texts(&lexer::code(code))),
            expected.map(|(name, stage)| (name.to_owned(), stage))
        );
    }
}
