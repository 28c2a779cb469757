//! A text with some of its parts replaced, which still knows where each byte came from.

use std::ops::Range;

#[derive(Clone)]
pub struct Spliced {
    pub text: String,
    /// The bytes of each replacement in `text`, and those that it stands for in the source.
    changes: Vec<(Range<usize>, Range<usize>)>,
}

impl Spliced {
    /// The ranges must be in order, and must not overlap.
    pub fn new(source: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> Self {
        let (mut text, mut changes, mut copied) = (String::new(), Vec::new(), 0);
        for (range, replacement) in edits {
            text += &source[copied..range.start];
            copied = range.end;
            changes.push((text.len()..text.len() + replacement.len(), range));
            text += &replacement;
        }
        Self { text: text + &source[copied..], changes }
    }

    pub fn offset_in_source(&self, offset: usize) -> usize {
        match self.changes.iter().rfind(|(new, _)| new.start <= offset) {
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + (offset - new.end),
            None => offset,
        }
    }
}
