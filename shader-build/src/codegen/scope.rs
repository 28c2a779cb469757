//! What one module makes public, and what a module above several takes from them.

use std::collections::BTreeMap;

use super::shared::{SHARED, Shared, SharedPath};
use super::writer::{USE_RUNTIME, Writer, emit};

/// Has rustdoc show an item where it is named, and not under its hash.
pub(super) const INLINE: &str = "#[doc(inline)]";

/// Each map goes from a name to the path of its item.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// The shader's own structs, and `Push`.
    pub structs: BTreeMap<String, SharedPath>,
    /// Sets, `Vertex` and `Specialization`.
    pub items: BTreeMap<String, SharedPath>,
    /// The content of the module `bindings`.
    pub bindings: BTreeMap<String, SharedPath>,
    pub workgroup_size: Option<[u32; 3]>,
}

impl Scope {
    /// The structs whose name means one type wherever it occurs in `scopes`.
    pub fn shared_structs<'a>(scopes: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut shared, mut ambiguous) = (Self::default(), Vec::new());
        for (name, path) in scopes.into_iter().flat_map(|scope| &scope.structs) {
            if shared.structs.insert(name.clone(), path.clone()).is_some_and(|old| old != *path) {
                ambiguous.push(name);
            }
        }
        for name in ambiguous {
            shared.structs.remove(name);
        }
        shared
    }

    /// Those structs, and whatever else every one of `scopes` has.
    pub fn common(scopes: &[&Self]) -> Self {
        let mut common = scopes.first().map_or_else(Self::default, |&first| first.clone());
        for scope in scopes {
            common.items.retain(|name, path| scope.items.get(name) == Some(path));
            common.bindings.retain(|name, path| scope.bindings.get(name) == Some(path));
            common.workgroup_size.take_if(|size| scope.workgroup_size != Some(*size));
        }
        Self { structs: Self::shared_structs(scopes.iter().copied()).structs, ..common }
    }

    pub fn write(&self, out: &mut Writer, shared: &Shared) {
        // rustdoc inlines nothing below a private module, such as a program's `mod shaders`.
        let summary = |(name, path): (&String, &SharedPath)| {
            Some(format!("`{name}`{}", shared.structs.forms.get(path)?.summary))
        };
        out.list_in_docs(&Vec::from_iter(self.structs.iter().filter_map(summary)));
        out.gap();
        for (name, path) in self.structs.iter().chain(&self.items) {
            emit!(out, "{INLINE} pub use {SHARED}::{};", import(path, name));
        }
        if let Some(size) = self.workgroup_size {
            out.gap();
            emit!(out, "/// The size of a workgroup, unless it is specialized.");
            emit!(out, "pub const WORKGROUP_SIZE: [u32; 3] = {size:?};");
        }
        if !self.bindings.is_empty() {
            out.gap();
            emit!(out, "/// The binding of each resource.");
            out.open("pub mod bindings {");
            for (name, path) in &self.bindings {
                emit!(out, "{INLINE} pub use super::{SHARED}::{};", import(path, name));
            }
            out.close("}");
        }
    }
}

/// Begins the body of a module.
pub(super) fn write_preamble(out: &mut Writer, about: impl std::fmt::Display, is_leaf: bool) {
    out.begin_docs(about);
    emit!(out, "use super::{SHARED};");
    // Elsewhere `rt` could be the name of a module.
    if is_leaf {
        out.line(USE_RUNTIME);
    }
}

fn import(path: &str, name: &str) -> String {
    if path.rsplit("::").next() == Some(name) { path.into() } else { format!("{path} as {name}") }
}
