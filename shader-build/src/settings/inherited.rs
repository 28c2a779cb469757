//! `[workspace.metadata.shaders]` as one member sees it: with paths that start at the member.

use std::path::{Component, Path, PathBuf};

use super::value::{Entry, Value};
use crate::support::files;

/// Members cannot share these folders, and a published crate must hold them.
pub(super) const NOT_INHERITED: [&str; 2] = ["export", "vendor-dir"];

/// The settings of the workspace in the folder `workspace`, for its member at `root`.
pub(crate) fn rebased(entries: &[Entry], workspace: &Path, root: &Path) -> Vec<Entry> {
    let rebase = |entry: &Entry, only_files: bool| {
        let path = entry.path().ok().filter(|path| !Path::new(path).has_root())?;
        let path = files::tidy(&workspace.join(path));
        let path = Some(path).filter(|path| !only_files || path.is_file())?;
        Some(Value::Text(files::with_slashes(&relative(&path, root))?))
    };
    let inherit = |entry: &Entry| {
        let value = match entry.key.as_str() {
            "dir" | "include" => map_items(entry, &|item| rebase(item, false)),
            // A header that the workspace does not have starts at each member's shader folder.
            "constants" | "header" => map_items(entry, &|item| rebase(item, true)),
            "sets" => map_items(entry, &|sets| {
                let set = |set: &Entry| match set.table() {
                    Ok(keys) => {
                        Entry { value: Value::Table(rebased(keys, workspace, root)), ..set.clone() }
                    }
                    Err(_) => set.clone(),
                };
                Some(Value::Table(sets.table().ok()?.iter().map(set).collect()))
            }),
            "rules" => map_items(entry, &|rule| {
                Some(Value::Table(rebased(rule.table().ok()?, workspace, root)))
            }),
            _ => entry.value.clone(),
        };
        Entry { key: entry.key.clone(), value, offset: entry.offset }
    };
    entries.iter().map(inherit).collect()
}

/// Changes one value, or each of a list. What `change` refuses is left for its reader to report.
fn map_items(entry: &Entry, change: &dyn Fn(&Entry) -> Option<Value>) -> Value {
    let item =
        |value: &Value| change(&Entry::new("", value.clone())).unwrap_or_else(|| value.clone());
    match &entry.value {
        Value::List(items) => Value::List(items.iter().map(item).collect()),
        value => item(value),
    }
}

/// The way from `folder` to `path`, or `path` itself where `..` would leave through a symlink.
pub(crate) fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for above in folder.ancestors() {
        match path.strip_prefix(above) {
            Ok(below) => {
                way.extend(below);
                return if way.as_os_str().is_empty() { ".".into() } else { way };
            }
            Err(_) if above.is_symlink() || above.file_name().is_none() => break,
            Err(_) => way.push(Component::ParentDir),
        }
    }
    path.to_owned()
}

/// A manifest that holds only `entries`. The `toml` crate's writer would add to every first build.
pub(crate) fn as_manifest(entries: &[Entry]) -> String {
    let lines: String = entries.iter().map(|entry| assignment(entry) + "\n").collect();
    format!(
        "# What this package inherits, which `cargo package` leaves out. Its paths start at the package.\n\
         [workspace.metadata.shaders]\n{lines}"
    )
}

fn assignment(entry: &Entry) -> String {
    format!("{} = {}", quoted(&entry.key), inline(&entry.value))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}").to_lowercase(),
        Value::Text(text) => quoted(text),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Table(entries) => {
            format!("{{ {} }}", Vec::from_iter(entries.iter().map(assignment)).join(", "))
        }
    }
}

/// A JSON string is a TOML one, except that TOML wants DEL escaped too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7F}', "\\u007F")
}

#[cfg(test)]
mod tests {
    use super::super::manifest::{Manifest, WORKSPACE};
    use super::*;

    fn parse(text: &str) -> Manifest {
        Manifest::parse("Cargo.toml".as_ref(), text.to_owned()).unwrap()
    }

    #[test]
    fn paths_start_at_the_workspace_and_all_else_is_copied_in_order() {
        let workspace = parse(
            "[workspace.metadata.shaders]\ndir = 'crates/a/gpu'\n\
             include = ['common', '/far', 'crates/b', 'crates/a', '../up']\n\
             defines = { Z = \"a\\\\\\\"\\u007F\", A = 1e21, B = -3, C = true }\n\
             [[workspace.metadata.shaders.rules]]\nmatch = 'post/*'\ninclude = '.'",
        );
        let entries =
            rebased(workspace.settings(WORKSPACE), "/top/ws".as_ref(), "/top/ws/crates/a".as_ref());
        let copy = as_manifest(&entries);
        assert_eq!(
            Vec::from_iter(copy.lines().skip(2)),
            [
                r#""dir" = "gpu""#,
                r#""include" = ["../../common", "/far", "../b", ".", "../../../up"]"#,
                r#""defines" = { "Z" = "a\\\"\u007F", "A" = 1e21, "B" = -3, "C" = true }"#,
                r#""rules" = [{ "match" = "post/*", "include" = "../.." }]"#,
            ]
        );
        assert_eq!(as_manifest(parse(&copy).settings(WORKSPACE)), copy);
    }
}
