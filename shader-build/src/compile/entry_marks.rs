//! Finds what a file's text says of its stage and entry points, as its preprocessor leaves it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::marked::{MarkedSources, Preprocess, Reached};
use super::{language, wgsl};
use crate::model::{Diagnostic, Language, Stage};
use crate::plan::EntryMarks;
use crate::source::lexer::{self, Directive};
use crate::source::{Content, Includes, Mention, Source};

const STAGE_PRAGMA: &str = "shader_stage";

/// What the file itself spells out, in any branch of an `#if`. It is only a guess.
pub(crate) fn as_written(language: Language, content: &Content) -> EntryMarks {
    if language == Language::Wgsl {
        return wgsl::entry_points::as_written(&content.text);
    }
    let may_have_any = content.may_spell("main") || may_have_marks(language, content);
    let tokens = if may_have_any { lexer::code(&content.text) } else { Vec::new() };
    let stage = stage_pragmas(content).next().map(stage_of);
    EntryMarks { stage, ..of_tokens(language, &lexer::texts(&tokens)) }
}

/// Whether `content` can hold a stage's pragma or an entry point's attribute. It lexes nothing.
pub(crate) fn may_have_marks(language: Language, content: &Content) -> bool {
    let words = mark_words(language);
    let text = if words.is_empty() { String::new() } else { content.text.to_ascii_lowercase() };
    language == Language::Wgsl
        || content.may_spell(STAGE_PRAGMA)
        || words.iter().any(|word| text.contains(word))
}

/// The marks, if no macro, conditional or header can change them. `macros` are those of the settings.
pub(crate) fn if_certain(
    language: Language,
    includes: &mut Includes,
    macros: &BTreeMap<String, String>,
) -> Option<EntryMarks> {
    if language == Language::Wgsl {
        return wgsl::entry_points::if_certain(&includes.sources[0].content.text);
    }
    includes.resolve_all().ok()?;
    let is_mark = |word: &str| mark_words(language).iter().any(|it| it.eq_ignore_ascii_case(word));
    let defines = || includes.sources.iter().flat_map(|it| it.content.directives_named("define"));
    if defines().flat_map(|it| &it.arguments).any(|token| is_mark(&token.text))
        || macros
            .iter()
            .any(|(name, value)| is_mark(name) || lexer::tokens(value).any(|it| is_mark(&it.text)))
    {
        return None;
    }
    let macros: HashSet<&str> =
        defines().map(|it| it.argument(0)).chain(macros.keys().map(String::as_str)).collect();
    for (index, Source { content, .. }) in includes.sources.iter().enumerate() {
        if !may_have_marks(language, content) {
            continue;
        }
        let mut spans: Vec<_> = stage_pragmas(content).map(|it| it.start..it.start).collect();
        let tokens = lexer::code(&content.text);
        let (words, mut depth) = (lexer::texts(&tokens), 0);
        for (at, word) in words.iter().enumerate() {
            depth += i32::from(*word == "(") - i32::from(*word == ")");
            if is_mark(word) && words.get(at + 1) == Some(&"(") {
                // Inside round brackets it may be the argument of a macro.
                let head = plain_head(&words[at..], &macros).filter(|_| depth == 0)?;
                spans.push(tokens[at].span.start..tokens[at + head].span.end);
            }
        }
        if spans.iter().any(|span| index > 0 || !is_unconditional(content, span)) {
            return None;
        }
    }
    Some(as_written(language, &includes.sources[0].content))
}

/// The number of tokens from an attribute's name to its function's body, if no macro can change them.
fn plain_head(tokens: &[&str], macros: &HashSet<&str>) -> Option<usize> {
    let mut rest = tokens;
    while let [first, after @ ..] = rest {
        rest = match *first {
            "{" | ";" => return Some(tokens.len() - rest.len()),
            // Of all arguments, only that of `shader` counts here.
            "(" => lexer::group(rest).1,
            word if word.eq_ignore_ascii_case("shader") && !after.get(1)?.starts_with('"') => {
                return None;
            }
            word if macros.contains(word) => return None,
            _ => after,
        };
    }
    None
}

/// Whether `span` is in no conditional, and holds no directive.
fn is_unconditional(content: &Content, span: &Range<usize>) -> bool {
    let directives = content.directives();
    let before = &directives[..directives.partition_point(|it| it.start < span.end)];
    let depth: i32 = before
        .iter()
        .map(|it| i32::from(it.name.starts_with("if")) - i32::from(it.name == "endif"))
        .sum();
    depth == 0 && before.last().is_none_or(|last| last.start < span.start)
}

/// The marks that the preprocessor leaves. Those of headers count only if the file has none of its own.
pub(super) fn preprocessed(
    language: Language,
    includes: &mut Includes,
    preprocess: Preprocess,
) -> Result<EntryMarks, Vec<Diagnostic>> {
    enum Meaning<'a> {
        Pragma(usize, &'a Directive),
        EntersHeader,
        LeavesHeader,
    }
    includes.resolve_all()?;
    let (mut marked, mut meanings) = (MarkedSources::new(includes), Vec::new());
    for (source, file) in includes.sources.iter().enumerate() {
        for pragma in stage_pragmas(&file.content) {
            marked.mark(Mention { source, offset: pragma.start }, "");
            meanings.push(Meaning::Pragma(source, pragma));
        }
    }
    for include in includes.sources[0].content.directives_named("include") {
        marked.mark(Mention { source: 0, offset: include.start }, "");
        marked.mark(Mention { source: 0, offset: include.span.end }, "");
        meanings.extend([Meaning::EntersHeader, Meaning::LeavesHeader]);
    }

    let reached = marked.run_or_explain(preprocess)?;
    let (mut own, mut all, mut pragmas, mut depth) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for Reached { mark, tokens } in &reached {
        match mark.map(|mark| &meanings[mark]) {
            Some(Meaning::Pragma(source, pragma)) => pragmas.push((*source, *pragma)),
            Some(Meaning::EntersHeader) => depth += 1,
            Some(Meaning::LeavesHeader) => depth -= 1,
            None => {}
        }
        all.extend(tokens.iter().map(String::as_str));
        own.extend(tokens.iter().map(String::as_str).filter(|_| depth == 0));
    }
    let (own, all) = (of_tokens(language, &own), of_tokens(language, &all));
    let defines_main = own.defines_main;
    let has_unmarked_main =
        all.defines_main && all.entry_points.iter().all(|(name, _)| name != "main");
    let entry_points = if own.entry_points.is_empty() && !has_unmarked_main {
        all.entry_points
    } else {
        own.entry_points
    };
    let stage = pragmas.iter().min_by_key(|(source, _)| *source > 0).map(|(source, pragma)| {
        stage_of(pragma).map_err(|error| error.in_file(&includes.sources[*source].name))
    });
    Ok(EntryMarks { stage, entry_points, defines_main, doubt: None })
}

fn mark_words(language: Language) -> &'static [&'static str] {
    language::of(language).map_or(&[], |language| language.entry_attributes())
}

fn of_tokens(language: Language, tokens: &[&str]) -> EntryMarks {
    let entry_points =
        language::of(language).map_or(Vec::new(), |it| it.marked_entry_points(tokens));
    let defines_main = tokens.windows(2).any(|pair| pair == ["main", "("]);
    EntryMarks { entry_points, defines_main, ..EntryMarks::default() }
}

/// Each `#pragma shader_stage(..)`, which every language may have.
fn stage_pragmas(content: &Content) -> impl Iterator<Item = &Directive> {
    let directives = if content.may_spell(STAGE_PRAGMA) { content.directives() } else { &[] };
    directives.iter().filter(|it| it.name == "pragma" && it.argument(0) == STAGE_PRAGMA)
}

fn stage_of(pragma: &Directive) -> Result<Stage, Diagnostic> {
    let name = lexer::texts(&pragma.arguments[1..]).concat();
    let name = name.trim_matches(['(', ')']);
    Stage::from_name(name).ok_or_else(|| {
        let error = Diagnostic::error(format!("`{name}` is not a stage")).at(pragma.line, None);
        error.about(name).suggest(name, &Stage::all().map(Stage::name).collect::<Vec<_>>())
    })
}
