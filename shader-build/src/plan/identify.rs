//! Tells a file's language, stage and entry points from its name and its text.

use crate::source::scan;
use crate::{Diagnostic, Language, Stage};

/// Extensions that shaders are known by, but that give neither a language nor, for certain, a stage.
const VAGUE_EXTENSIONS: &[&str] = &["vs", "fs", "gs", "cs", "ps", "vsh", "fsh", "shader"];

/// What a file's extensions say.
pub(super) fn from_name(name: &str) -> (Option<Language>, Option<Stage>) {
    let file = name.rfind('/').map_or(name, |slash| &name[slash + 1..]).to_ascii_lowercase();
    let Some((stem, extension)) = file.rsplit_once('.') else { return (None, None) };
    let language = match extension {
        "glsl" => Language::Glsl,
        "hlsl" | "fx" => Language::Hlsl,
        "slang" => Language::Slang,
        "spv" => return (Some(Language::Spirv), None),
        _ => return (None, Stage::from_extension(extension)),
    };
    (Some(language), stem.rsplit_once('.').and_then(|(_, inner)| Stage::from_extension(inner)))
}

/// Whether a file is worth reading to see if it is a shader.
pub(super) fn is_source(name: &str) -> bool {
    match from_name(name) {
        (None, None) => name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| VAGUE_EXTENSIONS.contains(&extension)),
        (language, _) => language != Some(Language::Spirv),
    }
}

/// The stage of `#pragma shader_stage(..)`.
pub(crate) fn pragma_stage(code: &str) -> Result<Option<Stage>, Diagnostic> {
    let Some((pragma, rest)) = scan::pragmas(code).find_map(|pragma| {
        let rest = pragma.rest.trim().strip_prefix("shader_stage")?;
        Some((pragma, rest))
    }) else {
        return Ok(None);
    };
    let name = rest.trim_matches([' ', '\t', '(', ')']);
    let unknown = || {
        let error = Diagnostic::error(format!("`{name}` is not a stage"))
            .at(scan::line_at(code, pragma.offset), None);
        crate::settings::suggest(
            error.about(name),
            name,
            &Stage::all().map(Stage::name).collect::<Vec<_>>(),
        )
    };
    Stage::from_name(name).map(Some).ok_or_else(unknown)
}

/// The functions that `[shader("..")]` or `[numthreads(..)]` mark, with the stage of the former.
pub(crate) fn marked_entry_points(code: &str) -> Vec<(String, Option<Stage>)> {
    let mut entries: Vec<(String, Option<Stage>)> = Vec::new();
    let mut rest = code;
    while let Some(open) = rest.find('[') {
        let mut marked = None;
        rest = &rest[open..];
        // A run of attributes, and then what they are on.
        while let Some((attribute, after)) =
            rest.strip_prefix('[').and_then(|inner| inner.split_once(']'))
        {
            let (name, arguments) = attribute.split_once('(').unwrap_or_default();
            match name.trim_matches([' ', '[']).to_ascii_lowercase().as_str() {
                "shader" => {
                    marked = Some(Stage::from_name(arguments.trim_matches([' ', '"', ')'])))
                }
                "numthreads" => marked = marked.or(Some(None)),
                _ => {}
            }
            rest = after.trim_start_matches(|c: char| c == ']' || c.is_whitespace());
        }
        if rest.starts_with('[') {
            break;
        }
        let Some(stage) = marked else { continue };
        let signature =
            rest.split_once(['(', ';', '{']).map_or("", |(signature, _)| signature.trim_end());
        let name = signature.rsplit(|c| !scan::is_word_character(c)).next().unwrap_or_default();
        // Compilers pass over a stray `[numthreads]` on a helper, which a result gives away.
        if stage.is_none() && scan::find_word(signature, "void").next().is_none() {
            continue;
        }
        // Branches of an `#if` may each define the function.
        if scan::is_identifier(name) && entries.iter().all(|(known, _)| known != name) {
            entries.push((name.to_owned(), stage));
        }
    }
    entries
}

pub(super) fn defines_main(code: &str) -> bool {
    scan::find_word(code, "main")
        .any(|offset| code[offset + "main".len()..].trim_start().starts_with('('))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_give_language_and_stage() {
        assert_eq!(from_name("a.b/C.FRAG"), (None, Some(Stage::Fragment)));
        assert_eq!(from_name("a.rchit.hlsl"), (Some(Language::Hlsl), Some(Stage::ClosestHit)));
        assert_eq!(from_name("mesh.glsl"), (Some(Language::Glsl), None));
        assert!(!is_source("a.frag.spv") && !is_source("a.frag~") && is_source("a.vs"));
    }

    #[test]
    fn attributes_mark_entry_points() {
        let code = "[[vk::binding(0)]] Texture2D a[2];\n[shader(\"pixel\")]\nfloat4 ps (float2 uv[1]) {}\n\
                    [numthreads(8, 8, 1)] bool helper() {} [numthreads(8, 8, 1)] void cs() {}\n[numthreads(1,1,1)][shader(\"mesh\")] void ms() {} [";
        let expected = [("ps", Some(Stage::Fragment)), ("cs", None), ("ms", Some(Stage::Mesh))];
        assert_eq!(
            marked_entry_points(code),
            expected.map(|(name, stage)| (name.to_owned(), stage))
        );
    }
}
