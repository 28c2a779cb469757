//! Finds the files and pipelines that would be one Rust module.

use super::Fragment;
use super::fragment::{PieceKind, RustModule};
use super::names::PIPELINES;
use crate::model::Diagnostic;

/// Each error, with the index of a fragment that must be left out for it.
///
/// Files with one name are all left out. Of a file and a folder, only the file is.
pub(crate) fn clashes(fragments: &[&Fragment]) -> Vec<(usize, Diagnostic)> {
    let mut modules = Vec::new();
    for (index, fragment) in fragments.iter().enumerate() {
        let pieces = fragment.pieces.iter().filter(|piece| piece.kind == PieceKind::Module);
        modules.extend(pieces.map(|piece| (index, RustModule::of(piece))));
    }
    modules.sort_by(|(_, a), (_, b)| a.path.cmp(&b.path).then(a.origin.cmp(b.origin)));

    let mut clashes = Vec::new();
    let mut namesakes = modules.chunk_by(|(_, a), (_, b)| a.path == b.path).peekable();
    while let Some([(index, first), others @ ..]) = namesakes.next() {
        for (other_index, other) in others {
            clashes.extend([*index, *other_index].map(|index| (index, clash(first, other))));
        }
        if let Some([(_, next), ..]) = namesakes.peek()
            && next.path.starts_with(&first.path)
            // A pipeline with defines of its own holds the modules of its stages.
            && (first.path[0] != PIPELINES || first.path.len() > 2)
        {
            clashes.push((*index, clash(first, next)));
        }
    }
    clashes
}

fn clash(first: &RustModule, second: &RustModule) -> Diagnostic {
    let (a, b, path) = (first.origin, second.origin, first.path.join("::"));
    if first.path[0] == PIPELINES && first.path.len() == 2 {
        return Diagnostic::error(format!("the pipelines `{a}` and `{b}` would both be `{path}`"))
            .with_help("rename one of them");
    }
    let folder = if first.path == second.path { "" } else { "the folder of " };
    Diagnostic::error(format!("`{a}` and {folder}`{b}` would both be the module `{path}`"))
        .with_help(format!(
            "give one of them another `name` in a rule: `match = {a:?}`, `name = \"other\"`"
        ))
}
