//! Why a shared compiler is not there.

use std::path::Path;
use std::{fs, io};

use super::store::VARIABLE;

/// How many lines of Cargo's output an error quotes.
const LINES_QUOTED: usize = 8;

/// Why a part cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct InstallError {
    /// The cause, in a few words.
    pub cause: String,
    /// The evidence, and what would remove the cause.
    pub notes: Vec<String>,
    /// Nothing has failed: the part is still being built, and the caller may not wait.
    pub is_pending: bool,
}

impl InstallError {
    pub(super) fn new(cause: impl Into<String>, notes: impl Into<Vec<String>>) -> Self {
        Self { cause: cause.into(), notes: notes.into(), is_pending: false }
    }

    pub(super) fn no_home() -> Self {
        let remedy = format!("set {VARIABLE} to a writable folder");
        Self::new("there is no home folder to keep it in", [remedy])
    }

    pub(super) fn unwritable(store: &Path, error: &io::Error) -> Self {
        let remedy = format!("set {VARIABLE} to a writable folder");
        Self::new(format!("`{}` cannot be written: {error}", store.display()), [remedy])
    }

    pub(super) fn no_cargo(error: &io::Error) -> Self {
        let remedy = "put `cargo` on the PATH, or name it in CARGO".to_owned();
        Self::new(format!("Cargo does not start: {error}"), [remedy])
    }

    /// Finds the cause in what Cargo printed.
    pub(super) fn of_failed_build(log_file: &Path) -> Self {
        let log = String::from_utf8_lossy(&fs::read(log_file).unwrap_or_default()).into_owned();
        let says = |words: &[&str]| words.iter().any(|word| log.contains(word));
        let (cause, remedy) = if says(&["No space left on device", "not enough space"]) {
            ("the disk is full", format!("free some space, or set {VARIABLE} to another disk"))
        } else if says(&["occurred in cc-rs", "error: linker `"]) {
            (
                "there is no working C++ compiler",
                "install g++, clang++ or the MSVC build tools, or name one in HOST_CXX".into(),
            )
        } else if says(&["failed to download", "failed to get `", "--offline", "offline mode"]) {
            (
                "its sources cannot be downloaded",
                "they come from Cargo's registry, once: build again with a network".into(),
            )
        } else {
            ("Cargo failed to build it", "build again when that is mended".into())
        };
        let mut notes: Vec<_> = telling_lines(&log).map(|it| format!("Cargo said: {it}")).collect();
        notes.extend([format!("all that it said is in `{}`", log_file.display()), remedy]);
        Self::new(cause, notes)
    }
}

/// The lines that name an error, or else the last ones. `cc` buries the former under its variables.
fn telling_lines(log: &str) -> impl Iterator<Item = String> {
    let mut lines: Vec<_> = log.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_error = |line: &str| line.starts_with("error") || line.contains(" error: ");
    let last = lines.last().copied();
    if lines.iter().any(|line| is_error(line)) {
        lines.retain(|line| is_error(line) || Some(*line) == last);
        lines.dedup();
    }
    let first = lines.len().saturating_sub(LINES_QUOTED);
    lines.into_iter().skip(first).map(|line| line.chars().take(240).collect())
}
