//! Why a shared compiler is not there.

use std::path::Path;
use std::{fs, io};

use super::store::VARIABLE;

/// How many lines of Cargo's output an error quotes.
const LINES_QUOTED: usize = 3;
const CHARACTERS_QUOTED: usize = 200;

const NO_SOURCES: &str = "its sources cannot be downloaded";

/// Why a part cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct InstallError {
    /// The cause, in a few words.
    pub cause: String,
    /// What would remove the cause, and the evidence.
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
                "install g++, clang++ or the MSVC build tools, or name one in HOST_CXX, which wins over CXX".into(),
            )
        } else if says(&["--offline", "offline mode"]) {
            // Cargo's own words would name a crate of another part, and a flag that nobody gave.
            let remedy = "Cargo is offline, by CARGO_NET_OFFLINE or its configuration: build once without that";
            return Self::new(NO_SOURCES, [remedy.to_owned()]);
        } else if says(&["failed to download", "failed to get `"]) {
            (NO_SOURCES, "build once with a network that reaches Cargo's registry".into())
        } else {
            ("Cargo failed to build it", "build again when that is mended".into())
        };
        let mut notes = vec![remedy];
        notes.extend(telling_lines(&log).map(|it| format!("Cargo said: {it}")));
        notes.push(format!("all that it said is in `{}`", log_file.display()));
        Self::new(cause, notes)
    }
}

/// The lines that name an error, or else the last ones. `cc` buries the former under its variables.
fn telling_lines(log: &str) -> impl Iterator<Item = String> {
    let mut lines: Vec<_> = log.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_error = |line: &str| {
        line.starts_with("error")
            || (line.contains(" error: ") && !line.contains("family detection"))
    };
    let last = lines.last().copied();
    if lines.iter().any(|line| is_error(line)) {
        lines.retain(|line| is_error(line) || Some(*line) == last);
        lines.dedup();
    }
    let first = lines.len().saturating_sub(LINES_QUOTED);
    lines.into_iter().skip(first).map(|line| match line.char_indices().nth(CHARACTERS_QUOTED) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    })
}
