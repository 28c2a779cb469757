//! What an editor asks about a place in a file. Each `offset` is in the text of [`Buffers::text`].
//!
//! [`Buffers::text`]: super::Buffers::text

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Analysed, Analysis};
use crate::codegen;
use crate::source::{Inputs, Search, lexer};

/// A member of a header has a meaning in each layout that shaders give it.
const MEANINGS_SHOWN: usize = 4;
const SHADERS_ASKED: usize = 16;

impl Analysis {
    /// Markdown about the block, member or resource at `offset`, and the bytes of its name.
    pub fn describe(&self, path: &Path, offset: usize) -> Option<(String, Range<usize>)> {
        let text = self.buffers.text(path);
        let tokens = lexer::code(&text);
        let at = tokens.iter().position(|it| it.span.contains(&offset))?;
        let words = lexer::texts(&tokens);
        let (name, owner) = (words[at], enclosing_name(&words[..at]));
        let mut terms = Vec::new();
        for (analysed, unit) in self.readers(path).take(SHADERS_ASKED) {
            let is_own = |own: usize| own == unit || analysed.paths.iter().all(|it| it != path);
            for (unit, reflection) in
                analysed.interfaces.iter().filter(|it| is_own(it.0)).take(SHADERS_ASKED)
            {
                let all = codegen::glossary(reflection, &analysed.group.units[*unit].rust);
                terms.extend(all.into_iter().filter(|term| term.name == name));
            }
        }
        if terms.iter().any(|it| it.owner.is_some() && it.owner.as_deref() == owner) {
            terms.retain(|it| it.owner.as_deref() == owner);
        } else if at > 0 && words[at - 1] == "." {
            terms.retain(|it| it.owner.is_some());
        } else if terms.iter().any(|it| it.owner.is_none()) {
            terms.retain(|it| it.owner.is_none());
        }
        let mut seen = BTreeSet::new();
        let texts = terms.iter().map(|it| &*it.text).filter(|it| seen.insert(*it));
        let texts = Vec::from_iter(texts.take(MEANINGS_SHOWN));
        (!texts.is_empty()).then(|| (texts.join("\n\n---\n\n"), tokens[at].span.clone()))
    }

    /// The file that the `#include` or the import at `offset` names.
    pub fn included_file(&self, path: &Path, offset: usize) -> Option<PathBuf> {
        let text = self.buffers.text(path);
        let directive =
            lexer::directives(&text).find(|it| (it.start..=it.span.end).contains(&offset));
        let Some(directive) = directive else { return self.imported_file(path, offset) };
        let include = directive.as_include()?;
        let mut places = self.places(path, &include.target, include.angled).into_iter();
        places.find(|it| it.is_file() || self.buffers.0.contains_key(it))
    }

    /// The files, and the folders with a final `/`, that may follow what is typed of an `#include` before
    /// `offset`. Each replaces the bytes that come with them.
    pub fn include_names(
        &self,
        path: &Path,
        offset: usize,
    ) -> Option<(BTreeSet<String>, Range<usize>)> {
        let text = self.buffers.text(path);
        let line = text.get(..offset)?.rsplit('\n').next()?;
        let rest =
            line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        let typed = rest.strip_prefix(['"', '<']).filter(|it| !it.contains(['"', '>']))?;
        let begun = typed.rsplit('/').next()?;
        let any_file = format!("{}_", &typed[..typed.len() - begun.len()]);
        let places = self.places(path, &any_file, rest.starts_with('<'));
        let entries =
            places.iter().filter_map(|it| it.parent()?.read_dir().ok()).flatten().flatten();
        let names = entries.filter(|entry| entry.path() != path).filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|it| !it.starts_with('.'))?;
            Some(if entry.path().is_dir() { name + "/" } else { name })
        });
        Some((names.collect(), offset - begun.len()..offset))
    }

    /// Each group that reads `path`, with the unit that does.
    pub(super) fn readers(&self, path: &Path) -> impl Iterator<Item = (&Analysed, usize)> {
        self.groups.iter().filter_map(move |it| Some((it, it.sources.get(path)?.1)))
    }

    /// Where the file at `path` would look for `target`, in order.
    fn places(&self, path: &Path, target: &str, angled: bool) -> Vec<PathBuf> {
        let Some((Analysed { group, sources, .. }, unit)) = self.readers(path).next() else {
            return vec![path.with_file_name(target)];
        };
        let libraries = group.has_manifest.then_some(&self.session.libraries);
        let search = Search::new(&group.root, &group.units[unit].search, libraries);
        let names = search.candidates(&sources[path].0, target, angled);
        names.iter().filter_map(|name| search.path(name, &mut Inputs::default())).collect()
    }
}

/// The name before the innermost brace that is open after `words`, which for a member is its struct's.
fn enclosing_name<'t>(words: &[&'t str]) -> Option<&'t str> {
    let mut depth = 0;
    let open = words.iter().rposition(|word| {
        depth += i32::from(*word == "}") - i32::from(*word == "{");
        depth < 0
    })?;
    // HLSL has `cbuffer Frame : register(b0)`.
    let head = words[..open].rsplit(|word| matches!(*word, ";" | "}")).next()?;
    head.split(|word| *word == ":").next()?.last().copied()
}
