//! Finds comments, directives and words in a source, without preprocessing it.

use std::ops::Range;

/// `text` with a space for each byte of a comment, and its line ends kept.
pub(crate) fn blank_comments(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut code = String::with_capacity(text.len());
    let mut at = 0;
    while at < bytes.len() {
        let end = match (bytes[at], bytes.get(at + 1)) {
            (b'/', Some(b'/')) => line_end(text, at),
            (b'/', Some(b'*')) => text[at + 2..].find("*/").map_or(text.len(), |end| at + end + 4),
            (b'"', _) => {
                // No escapes: in an include's path a backslash is a separator.
                at += text[at + 1..].find(['"', '\n']).map_or(text.len() - at, |end| end + 2);
                continue;
            }
            _ => {
                at += 1;
                continue;
            }
        };
        code.push_str(&text[code.len()..at]);
        for line in text[at..end].split_inclusive('\n') {
            let words = line.trim_end_matches('\n');
            code.push_str(&" ".repeat(words.len()));
            code.push_str(&line[words.len()..]);
        }
        at = end;
    }
    code.push_str(&text[code.len()..]);
    code
}

/// The end of the line that `start` is on, following continuations.
fn line_end(text: &str, mut start: usize) -> usize {
    while let Some(end) = text[start..].find('\n').map(|end| start + end) {
        if !text[..end].ends_with('\\') {
            return end;
        }
        start = end + 1;
    }
    text.len()
}

/// A preprocessor line, such as `#pragma once`.
pub(crate) struct Directive<'a> {
    /// Where `name` starts.
    pub offset: usize,
    pub name: &'a str,
    /// The rest of the line.
    pub rest: &'a str,
}

/// The directives of `code`, whether or not an `#if` skips them.
pub(crate) fn directives(code: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let hash = next + code[next..].find('#')?;
            let before = code[..hash].trim_end_matches([' ', '\t', '\x0B', '\x0C']);
            next = line_end(code, hash);
            if before.is_empty() || before.ends_with('\n') {
                let line = code[hash + 1..next].trim_start();
                let (name, rest) =
                    line.split_at(line.find(|c| !is_word_character(c)).unwrap_or(line.len()));
                return Some(Directive { offset: next - line.len(), name, rest });
            }
        }
    })
}

/// A well-formed `#include`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Include {
    /// From the word `include` to the end of the closing quote or bracket.
    pub span: Range<usize>,
    /// Where `target` starts.
    pub target_offset: usize,
    pub target: String,
    pub angled: bool,
    pub line: u32,
}

pub(crate) fn includes(code: &str) -> Vec<Include> {
    let (mut counted, mut line) = (0, 1);
    let include = |directive: Directive| {
        let quoted = directive.rest.trim_start_matches([' ', '\t']);
        let angled = quoted.starts_with('<');
        let (target, _) =
            quoted.strip_prefix(['<', '"'])?.split_once(if angled { '>' } else { '"' })?;
        let target_offset =
            directive.offset + directive.name.len() + directive.rest.len() - quoted.len() + 1;
        line += line_at(&code[counted..], directive.offset - counted) - 1;
        counted = directive.offset;
        let span = directive.offset..target_offset + target.len() + 1;
        Some(Include { span, target_offset, target: target.to_owned(), angled, line })
    };
    directives(code).filter(|directive| directive.name == "include").filter_map(include).collect()
}

/// What follows each `#pragma`.
pub(crate) fn pragmas(code: &str) -> impl Iterator<Item = Directive<'_>> {
    directives(code).filter(|directive| directive.name == "pragma")
}

pub(crate) fn pragma_once(code: &str) -> impl Iterator<Item = Directive<'_>> {
    pragmas(code).filter(|pragma| pragma.rest.trim() == "once")
}

/// What follows `#version`, such as `310 es`.
pub(crate) fn version(code: &str) -> Option<&str> {
    directives(code)
        .find(|directive| directive.name == "version")
        .map(|version| version.rest.trim())
}

/// The offsets at which `word` stands on its own.
pub(crate) fn find_word<'a>(code: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |edge: Option<char>, neighbour: Option<char>| {
        edge.is_some_and(is_word_character) && neighbour.is_some_and(is_word_character)
    };
    code.match_indices(word).map(|(offset, _)| offset).filter(move |offset| {
        !joins(word.chars().next(), code[..*offset].chars().next_back())
            && !joins(word.chars().next_back(), code[offset + word.len()..].chars().next())
    })
}

/// The line that `offset` is on, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].matches('\n').count() as u32 + 1
}

/// The column of `offset`, in characters from 1.
pub(crate) fn column_at(text: &str, offset: usize) -> u32 {
    text[..offset].chars().rev().take_while(|c| *c != '\n').count() as u32 + 1
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word_character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_are_found_outside_comments_only() {
        let text = "// #include \"a\" \\\n#include \"b\"\n/* é\n#include <c> */ #  include\"d//e\" // f\n\
                    x #include <g>\n\t#include <h i>\n#include MACRO\n";
        let found = includes(&blank_comments(text));
        let summary: Vec<_> =
            found.iter().map(|i| (&text[i.span.clone()], &*i.target, i.angled, i.line)).collect();
        assert_eq!(
            summary,
            [("include\"d//e\"", "d//e", false, 4), ("include <h i>", "h i", true, 6)]
        );
    }

    #[test]
    fn words_are_whole() {
        assert_eq!(find_word("main2 domain main(", "main").collect::<Vec<_>>(), [13]);
    }
}
