//! Keeps numbers from the `wesl` crate, so that naga reads each as its author wrote it.
//!
//! The crate reads `0x1p-3` as a power of 16, refuses other valid forms, and rounds what it prints.

use std::ops::Range;

use super::spliced::Spliced;
use crate::wgsl_text::tokens;

/// The numbers that were hidden. The index of each stands in for it.
#[derive(Default)]
pub struct Literals(Vec<String>);

impl Literals {
    pub fn hide(&mut self, text: &str) -> Spliced {
        let stand_in = |range: Range<usize>| {
            self.0.push(text[range.clone()].into());
            // The space keeps `return.5` two tokens.
            (range, format!(" {}", self.0.len() - 1))
        };
        Spliced::new(text, numbers(text).into_iter().map(stand_in))
    }

    /// `printed` with its numbers back, and with a space in each `- -a`, which the crate leaves out.
    pub fn restore(&self, printed: &str) -> Spliced {
        let tokens = tokens(printed);
        let word = |at: usize| tokens.get(at).map_or("", |it| it.text);
        let edits = tokens.iter().enumerate().filter_map(|(at, token)| {
            let replacement = match (token.text, word(at + 1), word(at + 2)) {
                ("-", "-", ";" | ")") => return None,
                ("-", "-", _) if tokens[at + 1].start == token.end() => "- ",
                (index, ..) => self.0.get(index.parse::<usize>().ok()?)?,
            };
            Some((token.start..token.end(), replacement.to_owned()))
        });
        Spliced::new(printed, edits)
    }
}

/// The bytes of each number, valid or not.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for start in tokens(text).iter().map(|it| it.start) {
        let rest = &text.as_bytes()[start..];
        let is_number = matches!(rest, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
        if !is_number || all.last().is_some_and(|it| start < it.end) {
            continue;
        }
        let exponent = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
        let goes_on = |[before, byte]: &&[u8; 2]| match byte {
            b'+' | b'-' => before.to_ascii_lowercase() == exponent,
            _ => byte.is_ascii_alphanumeric() || *byte == b'.',
        };
        all.push(start..start + 1 + rest.array_windows().take_while(goes_on).count());
    }
    all
}
