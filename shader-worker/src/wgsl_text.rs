//! Splits WGSL into tokens and declarations. Both sides compile this file.
//!
//! WGSL has no preprocessor, so the text alone says what it declares. Any text can be split: the
//! compiler finds what is wrong with it.

use std::collections::HashMap;
use std::ops::Range;

/// How a piece of the WGSL for wgpu begins. A module holds each as an `OpSourceExtension`, so the
/// text goes wherever the module goes. `shader-runtime` joins the pieces again.
pub const PIECE_MARK: &str = "shader-build: wgsl\n";

const LINE_ENDS: [char; 7] = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];

/// A word, a string, or one character of punctuation. A number may be several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WgslToken<'t> {
    /// Its characters.
    pub text: &'t str,
    /// The offset of its first byte.
    pub start: usize,
}

impl WgslToken<'_> {
    /// The offset after its last byte.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

fn is_in_word(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphanumeric() || character == '_',
        false => !is_blank(character),
    }
}

/// All but blanks and comments.
pub fn tokens(text: &str) -> Vec<WgslToken<'_>> {
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (length, is_token) = match rest.as_bytes() {
            [b'/', b'/', ..] => (rest.find(LINE_ENDS), false),
            [b'/', b'*', ..] => (block_comment(rest.as_bytes()), false),
            [b'"', ..] => (rest[1..].find(['"', '\n']).map(|inside| inside + 2), true),
            _ if is_in_word(first) => (rest.find(|it| !is_in_word(it)), true),
            _ => (Some(first.len_utf8()), !is_blank(first)),
        };
        let length = length.unwrap_or(rest.len());
        if is_token {
            all.push(WgslToken { text: &rest[..length], start });
        }
        start += length;
    }
    all
}

/// The length of the comment that `text` begins with. Such comments nest.
fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// Whether the tokens have an import, a path or a condition, none of which is WGSL.
pub fn uses_wesl(tokens: &[WgslToken]) -> bool {
    let is_wesl = |[first, second]: &[WgslToken; 2]| {
        matches!(
            (first.text, second.text),
            ("import", _) | (":", ":") | ("@", "if" | "elif" | "else")
        )
    };
    tokens.array_windows().any(is_wesl)
}

/// A declaration, directive or import outside any function.
#[derive(Clone, Debug)]
pub struct WgslItem<'a, 't> {
    /// Never empty.
    pub tokens: &'a [WgslToken<'t>],
    /// The names of the attributes in front of it.
    pub attributes: Vec<&'t str>,
    /// Such as `fn`, `var` or `enable`.
    pub keyword: &'t str,
    /// The index in `tokens` of the name that it declares.
    pub name_at: Option<usize>,
}

/// Each ends with a `;` or a `}` that is in no braces.
pub fn items<'a, 't>(tokens: &'a [WgslToken<'t>]) -> Vec<WgslItem<'a, 't>> {
    let (mut depth, mut is_import) = (0_usize, false);
    let is_last = |token: &WgslToken| {
        match token.text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            "import" => is_import = true,
            ";" => is_import = false,
            _ => {}
        }
        depth == 0 && !is_import && matches!(token.text, ";" | "}")
    };
    tokens.split_inclusive(is_last).map(WgslItem::new).collect()
}

/// The indices of the roots and of the declarations that they lead to, the nearest first.
/// A local name also leads to its namesake, unless that is an entry point.
pub fn reached(items: &[WgslItem], is_root: &dyn Fn(&WgslItem) -> bool) -> Vec<usize> {
    let (mut found, mut others) = (Vec::new(), HashMap::new());
    for (index, item) in items.iter().enumerate() {
        if is_root(item) {
            found.push(index);
        } else if item.name_at.is_some() && item.stage().is_none() {
            others.entry(item.name()).or_insert(index);
        }
    }
    let mut next = 0;
    while let Some(&index) = found.get(next) {
        let pairs = items[index].tokens.array_windows();
        let uses = pairs.filter(|[before, _]| !matches!(before.text, "." | "@"));
        found.extend(uses.filter_map(|[_, word]| others.remove(word.text)));
        next += 1;
    }
    found
}

/// The index after the brackets that open at `start`, if any do.
fn past(tokens: &[WgslToken], start: usize, open: &str, close: &str) -> usize {
    if tokens.get(start).is_none_or(|it| it.text != open) {
        return start;
    }
    let mut depth = 0;
    let end = tokens[start..].iter().position(|it| {
        depth += i32::from(it.text == open) - i32::from(it.text == close);
        depth == 0
    });
    end.map_or(tokens.len(), |end| start + end + 1)
}

impl<'a, 't> WgslItem<'a, 't> {
    fn new(tokens: &'a [WgslToken<'t>]) -> Self {
        let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let (mut at, mut attributes) = (0, Vec::new());
        while word(at) == "@" {
            attributes.push(word(at + 1));
            at = past(tokens, at + 2, "(", ")");
        }
        let declares = matches!(word(at), "fn" | "var" | "const" | "override" | "struct" | "alias");
        let name_at =
            Some(past(tokens, at + 1, "<", ">")).filter(|it| declares && *it < tokens.len());
        Self { tokens, attributes, keyword: word(at), name_at }
    }

    /// Empty if it declares nothing.
    pub fn name(&self) -> &'t str {
        self.name_at.map_or("", |at| self.tokens[at].text)
    }

    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].end()
    }

    /// The bytes of the one expression in the round brackets that open at the token `start`.
    pub fn argument(&self, start: usize) -> Option<Range<usize>> {
        let inside = self.tokens.get(start + 1..past(self.tokens, start, "(", ")") - 1)?;
        let last = inside.iter().rfind(|it| it.text != ",")?;
        Some(inside[0].start..last.end())
    }

    /// The attribute that makes it an entry point.
    pub fn stage(&self) -> Option<&'t str> {
        const STAGES: [&str; 9] = [
            "vertex",
            "fragment",
            "compute",
            "task",
            "mesh",
            "ray_generation",
            "any_hit",
            "closest_hit",
            "miss",
        ];
        self.attributes.iter().copied().find(|it| self.keyword == "fn" && STAGES.contains(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_nest_and_hide_what_is_in_them() {
        let text = "/* a /* @vertex fn b() {} */ c */ größe // d \\\n e /*/ f";
        assert_eq!(Vec::from_iter(tokens(text).iter().map(|it| it.text)), ["größe", "e"]);
        assert!(!uses_wesl(&tokens("// import a::b;\nfn f() { if a {} else {} }")));
        assert!(uses_wesl(&tokens("@ /**/ if(A) const a = 1;")));
    }

    #[test]
    fn items_have_their_names_and_stages() {
        let text = "import a::{b, c}; @group(0) @binding((1)) var<storage, read> d: array<f32>;
            struct E { fn_: f32 }; @workgroup_size(1) @compute fn g() { if true { return; } } fn";
        let tokens = tokens(text);
        let found =
            Vec::from_iter(items(&tokens).iter().map(|it| (it.keyword, it.name(), it.stage())));
        let expected = [
            ("import", "", None),
            ("var", "d", None),
            ("struct", "E", None),
            (";", "", None),
            ("fn", "g", Some("compute")),
            ("fn", "", None),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn any_text_can_be_split() {
        let parts =
            ["@", "(", ")", "<", ">", "{", "}", ";", "/", "*", "\"", "é", " fn ", " var ", "\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text = String::from_iter((0..12).map(|_| parts[random.usize(..parts.len())]));
            let tokens = tokens(&text);
            let covered = items(&tokens).iter().map(|it| it.tokens.len()).sum::<usize>();
            assert_eq!(covered, tokens.len(), "{text}");
        }
    }
}
