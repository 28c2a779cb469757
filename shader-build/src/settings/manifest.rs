//! A `Cargo.toml`: its tables of settings, those that only look like one, and its workspace.

use std::path::Path;
use std::sync::Arc;

use super::layer::is_key;
use super::value::{Entry, Value};
use super::written::TomlFile;
use crate::model::Diagnostic;

/// The two tables that can hold `metadata.shaders`.
pub(crate) const PACKAGE: &str = "package";
pub(crate) const WORKSPACE: &str = "workspace";

pub(crate) struct Manifest {
    pub file: Arc<TomlFile>,
    entries: Vec<Entry>,
}

impl Manifest {
    pub fn parse(path: &Path, text: String) -> Result<Self, Diagnostic> {
        let file = TomlFile::new(path.to_string_lossy().into(), text);
        Ok(Self { entries: file.parse()?, file: Arc::new(file) })
    }

    /// The settings under `owner`, which is [`PACKAGE`] or [`WORKSPACE`].
    pub fn settings(&self, owner: &str) -> &[Entry] {
        self.table(&[owner, "metadata", "shaders"])
    }

    /// Warnings for what is meant as the settings of `owner`, and is not read as such.
    pub fn misplaced_settings(&self, owner: &str) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut warn = |entry: &Entry, message: String| {
            let help = format!("settings go in one table, [{owner}.metadata.shaders]");
            warnings.push(
                self.file.locate(entry.invalid(Diagnostic::warning(message).with_help(help))),
            );
        };
        let loose: &[&[&str]] = if owner == PACKAGE { &[&["metadata"], &[]] } else { &[] };
        let home = [owner, "metadata"];
        for &parent in [&home[..], &[owner]].iter().chain(loose) {
            for entry in self.table(parent).iter().filter(|entry| looks_like_settings(entry)) {
                let path = [parent, &[&entry.key]].concat().join(".");
                if parent != home || entry.key != "shaders" {
                    warn(entry, format!("`{path}` is ignored"));
                } else if !matches!(entry.value, Value::Table(_)) {
                    let kind = entry.value.kind();
                    warn(entry, format!("`{path}` is ignored: it must be a table, not {kind}"));
                }
            }
        }
        warnings
    }

    /// The names by which its Rust knows its own library and its dependencies.
    pub fn crate_names(&self) -> Vec<String> {
        let targets = self.table(&["target"]).iter().map(|it| vec!["target", &it.key]);
        let mut names = Vec::new();
        for owner in targets.chain([Vec::new()]) {
            for kind in ["dependencies", "dev-dependencies"] {
                names.extend(
                    self.table(&[&owner[..], &[kind]].concat()).iter().map(|it| it.key.clone()),
                );
            }
        }
        names.extend([PACKAGE, "lib"].iter().filter_map(|it| self.get(&[it, "name"])?.text().ok()));
        names.iter().map(|name| name.replace('-', "_")).collect()
    }

    /// The folder that `package.workspace` names.
    pub fn named_workspace(&self) -> Option<String> {
        self.get(&[PACKAGE, WORKSPACE])?.text().ok()
    }

    pub fn is_workspace(&self) -> bool {
        self.get(&[WORKSPACE]).is_some()
    }

    pub fn lists_members(&self) -> bool {
        !self.workspace_paths("members").is_empty()
    }

    /// Cargo's rule for whether this workspace, in `folder`, leaves out the package at `root`.
    pub fn excludes(&self, folder: &Path, root: &Path) -> bool {
        let holds =
            |key| self.workspace_paths(key).iter().any(|path| root.starts_with(folder.join(path)));
        holds("exclude") && !holds("members")
    }

    fn workspace_paths(&self, key: &str) -> Vec<String> {
        self.get(&[WORKSPACE, key]).and_then(|it| it.list(Entry::text).ok()).unwrap_or_default()
    }

    fn get(&self, keys: &[&str]) -> Option<&Entry> {
        let (last, parent) = keys.split_last()?;
        self.table(parent).iter().find(|entry| entry.key == *last)
    }

    fn table(&self, keys: &[&str]) -> &[Entry] {
        match self.get(keys).map(|entry| &entry.value) {
            Some(Value::Table(entries)) => entries,
            _ if keys.is_empty() => &self.entries,
            _ => &[],
        }
    }
}

/// Other tools have tables too, so a name that is far from ours must also hold one of our keys.
fn looks_like_settings(entry: &Entry) -> bool {
    let name = entry.key.to_lowercase();
    let has_our_key = || entry.table().is_ok_and(|table| table.iter().any(|it| is_key(&it.key)));
    strsim::osa_distance(&name, "shaders") <= 1 || (name.contains("shader") && has_our_key())
}
