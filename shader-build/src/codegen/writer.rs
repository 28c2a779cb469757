//! Indented Rust text. Text from a shader or a path enters it only as an [`Ident`](super::names),
//! a [`Literal`] or a [`Code`] span.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

/// Writes one line with `format!`'s arguments.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {
        $out.line(format_args!($($format)*))
    };
}
pub(super) use emit;

/// The import that gives generated code its short name for the runtime.
pub(super) const USE_RUNTIME: &str = "use ::shader_runtime::__private as rt;";

const WIDTH: usize = 100;

pub(super) struct Writer {
    text: String,
    depth: usize,
    /// By depth, where the documentation of the open module ends.
    docs_ends: BTreeMap<usize, usize>,
}

impl Writer {
    pub fn new(depth: usize) -> Self {
        Self { text: String::new(), depth, docs_ends: BTreeMap::new() }
    }

    pub fn line(&mut self, line: impl Display) {
        for _ in 0..self.depth {
            self.text.push_str("    ");
        }
        let _ = writeln!(self.text, "{line}");
    }

    /// Writes the first line of a module's documentation.
    pub fn begin_docs(&mut self, about: impl Display) {
        emit!(self, "//! {about}");
        self.docs_ends.insert(self.depth, self.text.len());
    }

    /// Adds a list to that documentation, which must stand before the items written since.
    pub fn list_in_docs(&mut self, items: &[String]) {
        if let Some(&end) = self.docs_ends.get(&self.depth).filter(|_| !items.is_empty()) {
            self.text.insert_str(end, &doc_list(self.depth, items));
        }
    }

    /// Ends a paragraph, unless none has begun.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("{\n") || self.text.ends_with("\n\n")) {
            self.text.push('\n');
        }
    }

    /// Writes `first`, and indents what follows.
    pub fn open(&mut self, first: impl Display) {
        self.line(first);
        self.depth += 1;
    }

    pub fn dedent(&mut self) {
        self.depth -= 1;
    }

    pub fn close(&mut self, last: impl Display) {
        self.dedent();
        self.line(last);
    }

    /// Writes `items` between `before` and `after`, on one line if they fit.
    pub fn list(&mut self, before: &str, items: &[String], after: &str) {
        let length: usize = items.iter().map(|item| item.len() + 2).sum();
        if self.depth * 4 + before.len() + length + after.len() <= WIDTH {
            let space = if before.ends_with('{') { " " } else { "" };
            return emit!(self, "{before}{space}{}{space}{after}", items.join(", "));
        }
        self.open(before);
        for item in items {
            emit!(self, "{item},");
        }
        self.close(after);
    }

    /// Writes `before`, then a chain of calls as a statement, on one line if it fits.
    pub fn chain(&mut self, before: impl Display, calls: &[String]) {
        self.open(before);
        let whole = calls.join(".");
        match calls {
            [first, rest @ .., last] if self.depth * 4 + whole.len() >= WIDTH => {
                self.open(first);
                rest.iter().for_each(|call| emit!(self, ".{call}"));
                emit!(self, ".{last};");
                self.dedent();
            }
            _ => emit!(self, "{whole};"),
        }
        self.dedent();
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A paragraph of a module's documentation.
pub(super) fn doc_list(depth: usize, items: &[String]) -> String {
    let indent = "    ".repeat(depth);
    let lines = items.iter().map(|item| format!("{indent}//! - {item}\n"));
    format!("{indent}//!\n") + &String::from_iter(lines)
}

/// A string literal.
pub(super) struct Literal<'a>(pub &'a str);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Debug` escapes quotes, line ends, and the characters that reorder text.
        write!(f, "{:?}", self.0)
    }
}

/// A span of code in a doc comment, which nothing in it can end.
pub(super) struct Code<'a>(pub &'a str);

impl Display for Code<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARACTERS: usize = 200;
        f.write_char('`')?;
        for character in self.0.chars().take(MAX_CHARACTERS) {
            f.write_char(match character {
                '`' => '\'',
                ' '..='~' => character,
                _ if super::names::is_letter(character) => character,
                _ => char::REPLACEMENT_CHARACTER,
            })?;
        }
        f.write_char('`')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let hostile = "a\"\\\r\n`*/\u{202e}\0é";
        assert_eq!(Literal(hostile).to_string(), r#""a\"\\\r\n`*/\u{202e}\0é""#);
        assert_eq!(Code(hostile).to_string(), "`a\"\\\u{fffd}\u{fffd}'*/\u{fffd}\u{fffd}é`");
    }
}
