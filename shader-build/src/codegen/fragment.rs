//! The Rust of one group, in the pieces that the cache stores.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::unicode;
use crate::model::{Diagnostic, Stage};

/// The most Rust that one group may give, in bytes.
pub(super) const MAX_SIZE: usize = 32 << 20;

/// The Rust of one group. It holds no absolute path, and nothing about other groups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fragment {
    pub pieces: Vec<Piece>,
    pub structs: StructFacts,
    /// The piece that holds the recipe, and where in its text the recipe ends.
    recipe_end: Option<(usize, usize)>,
}

/// What is known of a group's structs whose Rust depends on the other groups too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StructFacts {
    /// By the path of each in the private module.
    pub forms: BTreeMap<String, StructForm>,
    /// The module of a header, and the path of a struct that it declares.
    pub homes: BTreeSet<(Vec<String>, String)>,
    /// The path of a push-constant struct, its offset, and a stage that declares it.
    pub pushes: BTreeSet<(String, u32, Stage)>,
}

/// One struct in one layout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StructForm {
    /// The same for all forms of a struct. It names the module of `plain`.
    pub family: String,
    /// Its size and fields, as documentation to follow its name.
    pub summary: String,
    /// An expression for the runtime's `Shape`.
    pub shape: String,
    /// The definition of a struct with these members and no layout. `None` for a type of the user's.
    pub plain: Option<String>,
    /// The paths of the structs that it holds.
    pub held: Vec<String>,
}

impl Fragment {
    pub(super) fn new(mut pieces: Vec<Piece>, structs: StructFacts, recipe: &str) -> Self {
        pieces.extend(script_pieces(&pieces, &structs));
        let end = |(index, piece): (usize, &Piece)| {
            Some((index, piece.text.find(recipe)? + recipe.len()))
        };
        let recipe_end =
            pieces.iter().enumerate().rev().filter(|_| !recipe.is_empty()).find_map(end);
        Self { pieces, structs, recipe_end }
    }

    /// Adds the part of the recipe that holds for this machine only, and so is not cached.
    pub fn extend_recipe(&mut self, suffix: &str) {
        if let Some((piece, offset)) = self.recipe_end {
            self.pieces[piece].text.insert_str(offset, suffix);
        }
    }
}

/// rustc warns of a script whose only letters in a crate look like those of another script, and only
/// the crate's root can allow that. So each such script gets one name with a letter all of its own.
fn script_pieces(pieces: &[Piece], structs: &StructFacts) -> Vec<Piece> {
    let modules = pieces.iter().filter(|piece| piece.kind == PieceKind::Module);
    let paths = modules.flat_map(|piece| RustModule::of(piece).path);
    let paths = paths.chain(structs.homes.iter().flat_map(|it| &it.0).map(String::as_str));
    let texts = pieces.iter().map(|piece| piece.text.as_str()).chain(paths);
    let lines = texts.filter(|text| !text.is_ascii()).flat_map(str::lines);
    let letters: BTreeSet<char> =
        lines.flat_map(outside_literals_and_comments).filter_map(unicode::telling_letter).collect();
    let piece = |letter: char| Piece {
        kind: PieceKind::Script,
        key: letter.into(),
        text: format!("    const script_{letter}: () = ();\n"),
    };
    letters.into_iter().map(piece).collect()
}

/// In a line of ours, a comment stands alone and a string is never raw.
fn outside_literals_and_comments(line: &str) -> impl Iterator<Item = char> {
    let code = if line.trim_start().starts_with("//") { "" } else { line };
    let (mut is_quoted, mut is_escaped) = (false, false);
    code.chars().filter(move |&character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        !is_quoted
    })
}

/// Text that `assemble` copies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub kind: PieceKind,
    pub key: String,
    pub text: String,
}

/// What a [`Piece`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PieceKind {
    /// An item of the private module. Pieces with one key have one text.
    Shared,
    /// No text. The key is a `JobView::spirv`.
    Spirv,
    /// The body of a module. The key is its path, a line break, and the file that it comes from.
    Module,
    /// A module's lines of `ALL`, with the module's key.
    Listing,
    /// A pipeline's lines of `pipelines::ALL`, with its module's key.
    PipelineListing,
    /// A shader without its words. The key is a `JobView::spirv`.
    Expression,
    /// An item of the private module that shows rustc a script in use. The key is a letter of it.
    Script,
}

impl Piece {
    pub(super) fn of_module(kind: PieceKind, path: &[String], origin: &str, text: String) -> Self {
        Self { kind, key: format!("{}\n{origin}", path.join("::")), text }
    }
}

/// A [`PieceKind::Module`] with its key taken apart.
pub(super) struct RustModule<'a> {
    pub path: Vec<&'a str>,
    /// The file or pipeline that it comes from.
    pub origin: &'a str,
    pub body: &'a str,
}

impl<'a> RustModule<'a> {
    pub fn of(piece: &'a Piece) -> Self {
        let (path, origin) = piece.key.split_once('\n').unwrap_or((&piece.key, ""));
        Self { path: path.split("::").collect(), origin, body: &piece.text }
    }
}

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::error(format!("the generated Rust would take more than {} MiB", MAX_SIZE >> 20))
        .with_help("use fewer variants or smaller types, or split the pipelines that connect them")
}
