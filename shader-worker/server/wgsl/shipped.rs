//! The WGSL that wgpu gets for one entry point.
//!
//! wgpu wants a device to have the features of a whole text, so it holds only what the entry point
//! needs. Each declaration is as its author wrote it, without comments.

use std::collections::{HashMap, HashSet};

use super::fault::parse;
use super::overrides::Settable;
use crate::wgsl_text::WgslItem;

pub fn text(source: &str, items: &[WgslItem], entry: &str, settable: &[Settable]) -> String {
    let needed = needed(items, entry);
    let mut body = String::new();
    for item in items {
        if !needed.contains(item.name()) && !matches!(item.keyword, "requires" | "diagnostic") {
            continue;
        }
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

/// The names that `entry` and the overrides lead to. A local name may keep a namesake too.
fn needed<'t>(items: &[WgslItem<'_, 't>], entry: &str) -> HashSet<&'t str> {
    let declarations = items.iter().filter(|it| it.name_at.is_some());
    let by_name = HashMap::<_, _>::from_iter(declarations.map(|it| (it.name(), it)));
    let is_root = |it: &&WgslItem| it.keyword == "override" || it.name() == entry;
    let (mut pending, mut needed) = (Vec::from_iter(items.iter().filter(is_root)), HashSet::new());
    while let Some(item) = pending.pop() {
        if needed.insert(item.name()) {
            let pairs = item.tokens.array_windows();
            let words =
                pairs.filter(|[before, _]| !matches!(before.text, "." | "@")).map(|it| it[1].text);
            pending.extend(
                words.filter_map(|word| by_name.get(word)).filter(|it| it.stage().is_none()),
            );
        }
    }
    needed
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
