//! Finds the file that a path in WESL leads to.

use std::path::{Path, PathBuf};

use shader_worker::wgsl_text::tokens;

use super::Analysis;
use crate::source::{Inputs, Search, module_files};

impl Analysis {
    /// The module that the word at `offset` names, or else the one that it is imported from.
    pub(super) fn imported_file(&self, path: &Path, offset: usize) -> Option<PathBuf> {
        let (analysed, unit) = self.readers(path).next()?;
        let (group, name) = (&analysed.group, &analysed.sources[path].0);
        let libraries = group.has_manifest.then_some(&self.session.libraries);
        let search = Search::new(&group.root, &group.units[unit].search, libraries);
        let text = self.buffers.text(path);
        let written = path_at(&text, offset)?;
        // A library's files have names such as `<noise>/a.wesl`.
        let library = name.strip_prefix('<').and_then(|rest| rest.split_once(">/"));
        let (own_package, own) = library.unwrap_or(("package", search.in_package(name)));
        let (own, steps_up) = (
            Vec::from_iter(own.split('/')),
            written.iter().take_while(|it| **it == "super").count(),
        );
        let (package, parts) = match written[0] {
            "super" => (
                own_package,
                [&own[..own.len().checked_sub(steps_up)?], &written[steps_up..]].concat(),
            ),
            "package" => (own_package, written[1..].to_vec()),
            other => (other, written[1..].to_vec()),
        };
        let lengths = [parts.len(), parts.len().saturating_sub(1)].into_iter();
        let targets = lengths
            .flat_map(|length| module_files(&format!("{package}::{}", parts[..length].join("/"))));
        let names = targets.flat_map(|target| search.candidates(name, &target, true));
        let mut places = names.filter_map(|name| search.path(&name, &mut Inputs::default()));
        places.find(|it| it.is_file() || self.buffers.0.contains_key(it))
    }
}

/// The words of a path as far as the one at `offset`, with those before any braces that it is in.
fn path_at(text: &str, offset: usize) -> Option<Vec<&str>> {
    let (mut path, mut outer, mut previous) = (Vec::new(), Vec::new(), "");
    for token in tokens(text) {
        match token.text {
            ":" => {}
            "{" if previous == ":" || previous == "import" => {
                outer.push(path.len() * usize::from(previous == ":"))
            }
            "}" | ";" => _ = outer.pop(),
            word => {
                path.truncate(if previous == ":" {
                    path.len()
                } else {
                    outer.last().copied().unwrap_or(0)
                });
                path.push(word);
            }
        }
        if token.end() > offset {
            return (path.len() > 1).then_some(path);
        }
        previous = token.text;
    }
    None
}
