//! glslang makes no SPIR-V of GLSL ES 3.00, but ES 3.10 holds all of that.

use crate::source::{Content, lexer};

pub(super) fn is_version_of(shader: &Content) -> bool {
    shader.version().is_some_and(|version| version == "300 es")
}

/// `text`, a shader or a header, as ES 3.10. Its code still sees the version that it asked for.
pub(super) fn raise(text: &str) -> String {
    let version =
        lexer::directives(text).filter(|it| it.name == "version" && it.argument(0) == "300");
    let mut edits =
        Vec::from_iter(version.map(|it| (it.arguments[0].span.clone(), "310".to_owned())));
    let (tokens, macro_name) = (Vec::from_iter(lexer::tokens(text)), "__VERSION__");
    for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.text == macro_name) {
        let before = Vec::from_iter(tokens[..at].iter().rev().take(2).map(|it| &*it.text));
        if !matches!(before[..], ["defined" | "ifdef" | "ifndef", ..] | ["(", "defined"]) {
            edits.push((token.span.clone(), format!("{:1$}", 300, macro_name.len())));
        }
    }
    lexer::rewrite(text, edits)
}
