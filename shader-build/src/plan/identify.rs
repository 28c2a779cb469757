//! Tells what a file is, from its name.

use crate::model::{Language, Stage};

/// Extensions that shaders are known by, but that give neither a language nor, for certain, a stage.
const VAGUE_EXTENSIONS: &[&str] = &["vs", "fs", "gs", "cs", "ps", "vsh", "fsh", "shader"];

/// What a file's extensions say.
pub(super) fn from_name(name: &str) -> (Option<Language>, Option<Stage>) {
    let file = name.rfind('/').map_or(name, |slash| &name[slash + 1..]).to_ascii_lowercase();
    let Some((stem, extension)) = file.rsplit_once('.') else { return (None, None) };
    match Language::from_extension(extension) {
        None => (None, Stage::from_extension(extension)),
        // These say the stage of each of their entry points.
        language @ Some(Language::Spirv | Language::Wgsl) => (language, None),
        language => (language, stem.rsplit_once('.').and_then(|(_, it)| Stage::from_extension(it))),
    }
}

/// The stage that tutorials mean by a file's extension. It counts only for a file that is asked for.
pub(super) fn usual_stage(name: &str) -> Option<Stage> {
    match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
        "vs" | "vsh" => Some(Stage::Vertex),
        "fs" | "fsh" => Some(Stage::Fragment),
        "gs" => Some(Stage::Geometry),
        "cs" => Some(Stage::Compute),
        _ => None,
    }
}

/// Whether a file is read to see if it is a shader, though no setting names it.
pub(super) fn is_source(name: &str) -> bool {
    match from_name(name) {
        (None, None) => name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| VAGUE_EXTENSIONS.contains(&extension)),
        (language, _) => !matches!(language, Some(Language::Spirv | Language::Wgsl)),
    }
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
}
