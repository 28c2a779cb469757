//! Splits preprocessed GLSL or HLSL into words and marks.

/// The tokens of `text`, without directives, comments and strings.
///
/// A token is a run of letters, digits and underscores, or `::`, or one other character.
pub fn tokens(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let after = |start: usize, end: &str| {
        text[start..].find(end).map_or(text.len(), |found| start + found + end.len())
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let start = at;
        at += 1;
        match (bytes[start], bytes.get(at)) {
            (b'#', _) | (b'/', Some(b'/')) => at = after(at, "\n"),
            (b'/', Some(b'*')) => at = after(at + 1, "*/"),
            (b'"', _) => {
                while at < bytes.len() && !matches!(bytes[at], b'"' | b'\n') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            (b':', Some(b':')) => {
                at += 1;
                tokens.push("::");
            }
            (byte, _) if is_word(byte) => {
                while at < bytes.len() && is_word(bytes[at]) {
                    at += 1;
                }
                tokens.push(&text[start..at]);
            }
            (byte, _) if byte.is_ascii_whitespace() => {}
            _ => tokens.push(&text[start..at]),
        }
    }
    tokens
}

/// Whether `token` is a name or keyword.
pub fn is_identifier(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Splits `tokens`, which begin with an opening bracket, into its content and what follows it.
pub fn group<'t, 's>(tokens: &'t [&'s str]) -> (&'t [&'s str], &'t [&'s str]) {
    let (open, close) = match tokens.first() {
        Some(&"(") => ("(", ")"),
        Some(&"[") => ("[", "]"),
        Some(&"{") => ("{", "}"),
        Some(&"<") => ("<", ">"),
        _ => return (&[], tokens),
    };
    let mut depth = 0;
    for (index, &token) in tokens.iter().enumerate() {
        depth += i64::from(token == open) - i64::from(token == close);
        if depth == 0 {
            return (&tokens[1..index], &tokens[index + 1..]);
        }
    }
    (&tokens[1..], &[])
}
