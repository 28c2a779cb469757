//! The private module, whose items are named after a hash of their text.

use std::collections::BTreeMap;

use super::fragment::{Fragment, Piece, PieceKind, StructFacts};
use super::names::Case;
use super::writer::{Literal, USE_RUNTIME, Writer};

/// The private module's name. No shader gives an identifier that begins with two underscores.
pub(super) const SHARED: &str = "__shared";

/// The path of an item below [`SHARED`].
pub(super) type SharedPath = String;

#[derive(Default)]
pub(super) struct Shared {
    items: BTreeMap<String, String>,
    size: usize,
    pub structs: StructFacts,
}

pub(super) fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..12].into()
}

impl Shared {
    /// A writer for the body of a module.
    pub fn body() -> Writer {
        let mut body = Writer::new(2);
        body.line(USE_RUNTIME);
        body.gap();
        body
    }

    /// The name of the module for `label`, whose content has the hash `hash`.
    pub fn module_name(label: &str, hash: &str) -> String {
        format!("{}_{hash}", Case::Snake.ident(label).plain())
    }

    /// Adds a module, and returns its name.
    pub fn add(&mut self, label: &str, body: Writer) -> String {
        let body = body.finish();
        let name = Self::module_name(label, &hash(body.as_bytes()));
        self.add_named(&name, &body);
        name
    }

    pub fn add_named(&mut self, name: &str, body: &str) {
        if !self.items.contains_key(name) {
            self.size += body.len();
            self.items.insert(name.into(), format!("    pub mod {name} {{\n{body}    }}\n\n"));
        }
    }

    /// Adds a group's recipe, and returns the name of its constant.
    pub fn add_recipe(&mut self, recipe: &str) -> SharedPath {
        let name = format!("RECIPE_{}", hash(recipe.as_bytes()).to_uppercase());
        let text = format!("    rt::recipe!({name} = {});\n", Literal(recipe));
        // The key puts these long lines after all that people read.
        self.items.insert(format!("\u{10ffff}{name}"), text);
        name
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Its items with a group's other `pieces`.
    pub fn into_fragment(self, mut pieces: Vec<Piece>, recipe: &str) -> Fragment {
        let items = self.items.into_iter();
        pieces.extend(items.map(|(key, text)| Piece { kind: PieceKind::Shared, key, text }));
        Fragment::new(pieces, self.structs, recipe)
    }
}

/// The hexadecimal digits that identify the struct at `path`.
pub(super) fn struct_id(path: &str) -> &str {
    path.split("::").next().and_then(|module| module.rsplit('_').next()).unwrap_or_default()
}

/// The constant that holds the `Shape` of the struct at `path`.
pub(super) fn shape_name(path: &str) -> SharedPath {
    format!("SHAPE_{}", struct_id(path).to_ascii_uppercase())
}

/// The name of the static that holds the SPIR-V `id`.
pub(super) fn spirv_name(id: &str) -> SharedPath {
    format!("SPIRV_{}", id.to_ascii_uppercase())
}
