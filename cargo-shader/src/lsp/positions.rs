//! The protocol's URIs and positions. Its lines count from 0, and its columns in UTF-16 units.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shader_build::internal::absolute_path;
use url::Url;

pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()?).ok().filter(|url| url.scheme() == "file")?;
    Some(absolute_path(&url.to_file_path().ok()?))
}

pub fn uri_of(path: &Path) -> Option<String> {
    Url::from_file_path(path).ok().map(String::from)
}

/// A position past the end of its line, or of the text, means that end.
pub fn offset_of(text: &str, position: &Value) -> Option<usize> {
    let (line, mut units) = (position["line"].as_u64()?, position["character"].as_u64()?);
    let start: usize = text.split_inclusive('\n').take(line.try_into().ok()?).map(str::len).sum();
    let before = text[start..].chars().take_while(|it| {
        let left = units.checked_sub(it.len_utf16() as u64).filter(|_| *it != '\n');
        left.inspect(|left| units = *left).is_some()
    });
    Some(start + before.map(char::len_utf8).sum::<usize>())
}

pub fn range_of(text: &str, bytes: std::ops::Range<usize>) -> Value {
    let position = |offset: usize| {
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
    };
    json!({ "start": position(bytes.start), "end": position(bytes.end) })
}

/// The range of some characters of a line, which all count from 1. Without columns it is all the line's text.
pub fn range_in_line(text: &str, line: u64, columns: Option<(u64, u64)>) -> Value {
    let number = line.saturating_sub(1) as usize;
    let start: usize = text.split_inclusive('\n').take(number).map(str::len).sum();
    let line = text[start..].lines().next().unwrap_or_default();
    let offset = |column: u64| {
        line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |it| it.0)
    };
    let whole = (line.len() - line.trim_start().len(), line.len());
    let (first, last) = columns.map_or(whole, |(first, end)| (offset(first), offset(end)));
    range_of(text, start + first..start + last.max(first))
}
