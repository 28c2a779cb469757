//! Finds where in the user's files a byte of the linked text comes from.

use std::ops::Range;

use wesl::syntax::{GlobalDeclaration, Statement, StatementNode};

use super::mangling::unmangled;
use super::spliced::Spliced;
use crate::wgsl_text::{WgslToken, tokens};

/// The name of the module that has a `const` for each define, and is no file.
pub const DEFINES: &str = "constants";

pub struct Linked {
    /// Plain WGSL: what the `wesl` crate has printed, with its numbers back.
    pub restored: Spliced,
    /// In the order of the text.
    pub parts: Vec<LinkedPart>,
    /// The shader first.
    pub files: Vec<ModuleFile>,
}

#[derive(Clone)]
pub struct ModuleFile {
    pub name: String,
    /// What the crate has read: the file with its numbers hidden.
    pub read: Spliced,
}

impl ModuleFile {
    fn place(&self, offset: usize) -> (String, usize) {
        (self.name.clone(), self.read.offset_in_source(offset))
    }
}

pub struct LinkedPart {
    pub declaration: GlobalDeclaration,
    /// Its offset in the printed text.
    pub start: usize,
    pub file: usize,
    /// Its bytes in what was read of that file.
    pub source: Range<usize>,
}

/// A member or a statement: its printed text, its bytes in its file, and the statements in it.
type Node<'a> = (String, Range<usize>, Vec<&'a StatementNode>);

impl Linked {
    /// The printer keeps no positions. So this finds the innermost statement by its tokens, and then
    /// counts the namesakes of the token in that.
    pub fn place(&self, offset: usize) -> (String, usize) {
        let offset = self.restored.offset_in_source(offset);
        let Some(part) = self.parts.iter().rfind(|part| part.start <= offset) else {
            return (self.files[0].name.clone(), 0);
        };
        let (file, text) = (&self.files[part.file], part.declaration.to_string());
        let all = tokens(&text);
        if file.name == DEFINES {
            let (name, mut files) = (unmangled(all[1].text), self.files.iter());
            let mention = |file: &ModuleFile| {
                Some(file.place(tokens(&file.read.text).iter().find(|it| it.text == name)?.start))
            };
            return files.find_map(mention).unwrap_or_default();
        }
        let mut at = all.iter().rposition(|it| part.start + it.start <= offset).unwrap_or_default();
        let (mut printed, mut source) = (&all[..], part.source.clone());
        let mut nodes = match &part.declaration {
            GlobalDeclaration::Function(it) => it.body.statements.iter().map(node).collect(),
            GlobalDeclaration::Struct(it) => it
                .members
                .iter()
                .map(|it| (it.to_string(), it.span().range(), Vec::new()))
                .collect(),
            _ => Vec::new(),
        };
        while let Some((range, (_, span, inner))) = node_at(printed, at, nodes) {
            (at, printed, source) = (at - range.start, &printed[range], span);
            nodes = inner.into_iter().map(node).collect();
        }
        let own = tokens(file.read.text.get(source.clone()).unwrap_or_default());
        let found = printed.get(at).and_then(|token| {
            let (word, earlier) = (unmangled(token.text), printed[..at].iter());
            let earlier = earlier.filter(|it| unmangled(it.text) == word).count();
            own.iter().filter(|it| it.text == word).nth(earlier)
        });
        file.place(source.start + found.or(own.first()).map_or(0, |it| it.start))
    }
}

/// The one of `nodes` that holds the token `at` of `printed`, and its tokens there.
fn node_at<'a>(
    printed: &[WgslToken],
    at: usize,
    nodes: Vec<Node<'a>>,
) -> Option<(Range<usize>, Node<'a>)> {
    let mut end = 0;
    nodes.into_iter().find_map(|node| {
        let own = tokens(&node.0);
        let is_here = |start: &usize| {
            let there = printed[*start..].iter().map(|it| it.text).take(own.len());
            there.eq(own.iter().map(|it| it.text))
        };
        let start = (end..printed.len()).find(is_here)?;
        end = start + own.len();
        (start..end).contains(&at).then_some((start..end, node))
    })
}

fn node(statement: &StatementNode) -> Node<'_> {
    let bodies = match statement.node() {
        Statement::Compound(it) => vec![it],
        Statement::If(it) => {
            let others = it.else_if_clauses.iter().map(|it| &it.body);
            let last = it.else_clause.iter().map(|it| &it.body);
            [&it.if_clause.body].into_iter().chain(others).chain(last).collect()
        }
        Statement::Switch(it) => it.clauses.iter().map(|it| &it.body).collect(),
        Statement::Loop(it) => {
            [&it.body].into_iter().chain(it.continuing.iter().map(|it| &it.body)).collect()
        }
        Statement::For(it) => vec![&it.body],
        Statement::While(it) => vec![&it.body],
        _ => Vec::new(),
    };
    let inner = bodies.into_iter().flat_map(|body| &body.statements).collect();
    (statement.to_string(), statement.span().range(), inner)
}
