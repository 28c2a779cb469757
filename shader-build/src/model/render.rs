//! Renders a diagnostic as rustc would.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::diagnostic::Details;
use super::{Diagnostic, Severity};

impl Diagnostic {
    /// Shortens each path that is below `folder`.
    #[doc(hidden)]
    pub fn relative_to(mut self, folder: &std::path::Path) -> Self {
        for file in self.0.files_mut() {
            if let Ok(below) = std::path::Path::new(file).strip_prefix(folder) {
                *file = below.to_string_lossy().into();
            }
        }
        self
    }

    /// The object that `cargo shader` prints for editors.
    #[cfg(feature = "command")]
    #[doc(hidden)]
    pub fn to_json(&self) -> serde_json::Value {
        let Details { severity, message, file, line, column, included_from, notes, help, .. } =
            &*self.0;
        let marked = self
            .0
            .excerpt
            .as_ref()
            .map(|excerpt| excerpt[..marked_span(&self.0, excerpt).end].chars().count() + 1);
        let severity = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let place = |place: &super::IncludeSite| serde_json::json!({ "file": place.file, "line": place.line });
        let included_from: Vec<_> = included_from.iter().map(place).collect();
        serde_json::json!({
            "severity": severity, "message": message, "file": file, "line": line, "column": column,
            "end_column": marked, "included_from": included_from, "notes": notes, "help": help,
            "rendered": self.to_string(),
        })
    }

    /// Each `#include` that led to its file, as a path and a line.
    #[cfg(feature = "command")]
    #[doc(hidden)]
    pub fn include_sites(&self) -> impl Iterator<Item = (&std::path::Path, u32)> {
        self.0.included_from.iter().map(|site| (site.file.as_ref(), site.line))
    }

    /// One line, like `a.frag:4:12: error: text`. A line or column that is not known is 1.
    #[cfg(feature = "command")]
    #[doc(hidden)]
    pub fn render_short(&self) -> String {
        let Details { message, file, line, column, notes, help, .. } = &*self.0;
        let place =
            file.as_ref().map(|it| format!("{it}:{}:{}: ", line.unwrap_or(1), column.unwrap_or(1)));
        let severity = if self.is_error() { "error" } else { "warning" };
        let mut text = format!("{}{severity}: {message}", place.unwrap_or_default());
        text.extend(notes.iter().chain(help).map(|more| format!("; {more}")));
        text.replace(char::is_control, " ")
    }

    /// The text of `Display`, with terminal colours if asked for.
    #[doc(hidden)]
    pub fn render(&self, colour: bool) -> String {
        let details = &*self.0;
        let level = match details.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&details.message));
        match (&details.file, details.line, &details.excerpt) {
            (Some(file), Some(line), Some(excerpt)) => {
                let marked = AnnotationKind::Primary.span(marked_span(details, excerpt));
                let snippet = Snippet::source(excerpt).path(file).line_start(line as usize);
                group = group.element(snippet.annotation(marked));
            }
            (Some(file), Some(line), None) => {
                let column = details.column.unwrap_or(1) as usize;
                group = group.element(Origin::path(file).line(line as usize).char_column(column));
            }
            (Some(file), None, _) => group = group.element(Origin::path(file)),
            (None, ..) => {}
        }
        for place in &details.included_from {
            let note = format!("included from {}:{}", place.file, place.line);
            group = group.element(Level::NOTE.message(note));
        }
        group = group.elements(details.notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(details.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// The bytes to underline: the subject or the word at the column, or else the whole line.
fn marked_span(details: &Details, excerpt: &str) -> Range<usize> {
    let column = details.column.map(|column| column.saturating_sub(1) as usize);
    let Some((start, first)) = column.and_then(|column| excerpt.char_indices().nth(column)) else {
        let end = excerpt.trim_end().len();
        return (excerpt.len() - excerpt.trim_start().len()).min(end)..end;
    };
    let rest = &excerpt[start..];
    let length = match &details.subject {
        Some(subject) if rest.starts_with(subject.as_str()) => subject.len(),
        _ => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()),
    };
    start..start + length.max(first.len_utf8())
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
