//! The WGSL that wgpu gets for one entry point.
//!
//! wgpu wants a device to have the features of a whole text, so it holds only what the entry point
//! needs. Each declaration is as its author wrote it, without comments.

use super::fault::parse;
use super::overrides::Settable;
use crate::wgsl_text::{WgslItem, reached};

pub fn text(source: &str, items: &[WgslItem], entry: &str, settable: &[Settable]) -> String {
    let mut needed = reached(items, &|it| {
        matches!(it.keyword, "override" | "requires" | "diagnostic") || it.name() == entry
    });
    needed.sort_unstable();
    let mut body = String::new();
    for item in needed.into_iter().map(|index| &items[index]) {
        // The runtime sets an override by its id.
        if let Some(own) = settable.iter().find(|it| !it.has_own_id && it.name == item.name()) {
            body += &format!("@id({}) ", own.id);
        }
        body += &without_comments(source, item);
    }
    let directives = items.iter().filter(|it| it.keyword == "enable");
    let words = directives.flat_map(|it| it.tokens).map(|it| it.text);
    let mut extensions = Vec::from_iter(words.filter(|it| !matches!(*it, "enable" | "," | ";")));
    extensions.sort_unstable();
    extensions.dedup();
    let with = |extensions: &[&str]| {
        String::from_iter(extensions.iter().map(|name| format!("enable {name};\n"))) + &body
    };
    for extension in extensions.clone() {
        let others = Vec::from_iter(extensions.iter().copied().filter(|it| *it != extension));
        if parse(&with(&others)).is_ok() {
            extensions = others;
        }
    }
    with(&extensions)
}

fn without_comments(source: &str, item: &WgslItem) -> String {
    let mut text = String::from(item.tokens[0].text);
    for [before, token] in item.tokens.array_windows() {
        let gap = &source[before.end()..token.start];
        text += match gap.rfind('\n').map(|end| &gap[end..]) {
            _ if !gap.contains('/') => gap,
            Some(indent) if !indent.contains('/') => indent,
            _ => " ",
        };
        text += token.text;
    }
    text + "\n"
}
