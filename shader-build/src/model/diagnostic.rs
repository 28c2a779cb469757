//! Errors and warnings as data. They are gathered across all shaders and rendered at the edge.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Whether a diagnostic fails the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// The build fails.
    Error,
    /// The build goes on.
    Warning,
}

/// One error or warning. `Display` renders it as rustc would.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic(pub(crate) Box<Details>);

/// Boxed, because nearly every `Result` in this crate holds one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Details {
    pub severity: Severity,
    pub message: String,
    /// A source's name while a build runs, and afterwards a path that an editor can open.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<u32>,
    /// From 1, in characters.
    pub column: Option<u32>,
    /// The text of `line`.
    pub excerpt: Option<String>,
    /// The token that the message is about. A missing line and column are found from it.
    pub subject: Option<String>,
    /// How to find the line if `subject` is declared nowhere.
    pub clue: Option<Clue>,
    /// The `#include` lines that led to `file`, innermost first.
    pub included_from: Vec<IncludeSite>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The paths of the shaders that an error keeps from being built. A finished build fills it in.
    #[serde(skip)]
    pub failed_shaders: Vec<String>,
}

impl Details {
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.file.iter_mut().chain(self.included_from.iter_mut().map(|place| &mut place.file))
    }
}

/// What a module without line numbers tells of the place of a construct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Clue {
    /// How sources spell it, with spaces between. A final `*` stands for any ending.
    pub spellings: String,
    /// The function to look in first.
    pub function: String,
    /// How many of its kind come before it there.
    pub occurrence: u32,
}

/// Where an `#include` stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct IncludeSite {
    pub file: String,
    pub line: u32,
}

impl Diagnostic {
    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            message,
            file: None,
            line: None,
            column: None,
            excerpt: None,
            subject: None,
            clue: None,
            included_from: Vec::new(),
            notes: Vec::new(),
            help: None,
            failed_shaders: Vec::new(),
        }))
    }

    #[doc(hidden)]
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    #[doc(hidden)]
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// The error of a file operation, such as "cannot read `a.frag`: ...".
    pub(crate) fn io(verb: &str, path: &Path, cause: &dyn fmt::Display) -> Self {
        Self::error(format!("cannot {verb} `{}`: {cause}", path.display()))
    }

    /// Adds the word of `known` that is nearest to `given`, or all of them if none is near.
    pub(crate) fn suggest(self, given: &str, known: &[&str]) -> Self {
        let scored = known.iter().map(|word| (strsim::jaro_winkler(given, word), word));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((score, word)) if score > 0.8 => self.with_help(format!("did you mean `{word}`?")),
            Some(_) if known.len() <= 40 => {
                self.with_help(format!("expected one of: {}", known.join(", ")))
            }
            _ => self,
        }
    }

    pub(crate) fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    pub(crate) fn at(mut self, line: u32, column: Option<u32>) -> Self {
        self.0.line = Some(line);
        self.0.column = column;
        self
    }

    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.0.subject = Some(subject.into());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref().map(Path::new)
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The column, from 1 and in characters.
    pub fn column(&self) -> Option<u32> {
        self.0.column
    }

    #[doc(hidden)]
    pub fn failed_shaders(&self) -> &[String] {
        &self.0.failed_shaders
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

#[doc(hidden)]
impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}
