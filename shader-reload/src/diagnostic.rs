//! A compiler's message, in a form that needs no compiler.

use std::fmt;
use std::path::{Path, PathBuf};

/// One error or warning. `Display` renders it as a build does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub struct Diagnostic {
    pub(crate) is_error: bool,
    pub(crate) message: String,
    pub(crate) file: Option<PathBuf>,
    pub(crate) line: Option<u32>,
    pub(crate) column: Option<u32>,
    pub(crate) rendered: String,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        let rendered = format!("error: {message}");
        Self { is_error: true, message, file: None, line: None, column: None, rendered }
    }

    /// What is the same for all shaders that one fault in a header reaches.
    #[cfg(any(feature = "remote", all(feature = "watch", not(target_family = "wasm"))))]
    pub(crate) fn fault(&self) -> (Option<&Path>, Option<u32>, Option<u32>, &str) {
        (self.file(), self.line, self.column, &self.message)
    }

    /// Whether it would fail a build.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The column, from 1 and in characters.
    pub fn column(&self) -> Option<u32> {
        self.column
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl std::error::Error for Diagnostic {}
