//! The names that keep the declarations of different modules apart in one text.

const MARK: &str = "__wesl";

#[cfg(feature = "wesl")]
pub fn mangled(name: &str, module: usize) -> String {
    format!("{name}{MARK}{module}")
}

/// A name or a message, with each name as its author wrote it.
pub fn unmangled(text: &str) -> String {
    let mut parts = text.split(MARK);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.trim_start_matches(|it: char| it.is_ascii_digit()) {
        rest if rest.len() < part.len() => text + rest,
        _ => text + MARK + part,
    })
}
