//! Rewords what glslang says of the commonest slips in GLSL.

use std::collections::BTreeSet;

use crate::model::Diagnostic;
use crate::source::lexer::{self, Token};
use crate::source::{Includes, Source};
use crate::support::text::{column_at, line_at, shorten};

/// GLSL's functions and variables, without those of extensions.
const BUILT_IN: &str = include_str!("glsl_names.txt");
const FORMS_SHOWN: usize = 6;

/// `errors` name sources by their names, and have glslang's own positions.
pub(crate) fn reword(errors: &mut Vec<Diagnostic>, includes: &Includes) {
    join_loose_uniforms(errors);
    for error in errors {
        let (message, subject) = (error.message(), error.0.subject.clone().unwrap_or_default());
        if message.starts_with("syntax error")
            && message.split("expecting").nth(1).is_some_and(|it| it.contains("SEMICOLON"))
        {
            if let Some(better) = missing_semicolon(error, includes) {
                *error = better;
            }
        } else if matches!(&*subject, "gl_FragColor" | "gl_FragData") {
            error.0.help =
                Some("declare an output instead: `layout(location = 0) out vec4 color;`".into());
        } else if message.ends_with("undeclared identifier") {
            error.0.help = error.0.help.take().or_else(|| suggestion(&subject, false, includes));
        } else if message.contains("no matching overloaded function found") {
            explain_call(error, &subject, includes);
        }
    }
}

/// A shader in OpenGL's style lacks the same two settings in each of its declarations.
fn join_loose_uniforms(errors: &mut Vec<Diagnostic>) {
    let needs = |error: &Diagnostic, setting| error.help().is_some_and(|it| it.contains(setting));
    let Some(first) = errors.iter().position(|it| needs(it, "`relaxed = true`")) else { return };
    let (mut kept, count) = (errors.remove(first), errors.len());
    errors.retain(|it| !needs(it, "`auto-bind = true`"));
    if let others @ 1.. = count - errors.len() {
        let note = format!(
            "the shader is in OpenGL's style, and {others} more of its declarations are too"
        );
        kept = kept.with_note(note);
    }
    errors.insert(0, kept);
}

/// glslang points at the end of the token that it did not expect, which may be lines later.
fn missing_semicolon(error: &Diagnostic, includes: &Includes) -> Option<Diagnostic> {
    let Source { name, content, .. } =
        includes.sources.iter().find(|it| Some(&it.name) == error.0.file.as_ref())?;
    let (text, (line, column)) = (&content.text, error.line().zip(error.column())?);
    let line_start: usize =
        text.split_inclusive('\n').take(line.checked_sub(1)? as usize).map(str::len).sum();
    let tokens = lexer::code(text);
    let at = tokens.iter().position(|it| it.span.contains(&(line_start + column as usize - 1)))?;
    let (last, unexpected) = (&tokens[at.checked_sub(1)?], &tokens[at]);
    let end = last.span.end;
    // Within a line, an operator is as likely to be what is missing.
    let ends_statement = line_at(text, end) < line || unexpected.text == "}";
    let can_begin = lexer::is_name(&unexpected.text) || unexpected.text == "}";
    // The text before a directive need not be what the compiler saw.
    let is_as_written = (content.directives().iter())
        .all(|it| it.name != "line" && !(end..unexpected.span.start).contains(&it.start));
    (ends_statement && can_begin && is_as_written).then(|| {
        let error =
            Diagnostic::error(format!("a `;` seems to be missing after `{}`", shorten(&last.text)));
        error.in_file(name).at(line_at(text, end), Some(column_at(text, end) - 1))
    })
}

fn explain_call(error: &mut Diagnostic, name: &str, includes: &Includes) {
    let forms =
        Vec::from_iter(includes.sources.iter().flat_map(|it| forms_of(name, &it.content.text)));
    let details = &mut *error.0;
    if !forms.is_empty() || BUILT_IN.split_whitespace().any(|it| it == name) {
        details.message = format!("no form of `{name}` takes these arguments");
        details
            .notes
            .extend(forms.iter().take(FORMS_SHOWN).map(|form| format!("there is `{form}`")));
        details.help = Some(String::from(match forms.is_empty() {
            true => {
                "check their number and types, and that this stage and `#version` have the function"
            }
            false => {
                "a function must be declared above its call, and no conversion changes a vector's size"
            }
        }));
        return;
    }
    // The functions of extensions are not listed, so one of those may well exist.
    let is_of_extension = name.starts_with("subgroup")
        || name.chars().rev().take(2).all(|it| it.is_ascii_uppercase());
    details.help = suggestion(name, true, includes).filter(|_| !is_of_extension);
    details.message = match details.help {
        Some(_) => format!("there is no function `{name}`"),
        None => format!("found no function `{name}` for this call"),
    };
}

/// The head of each function `name` that `text` declares.
fn forms_of(name: &str, text: &str) -> Vec<String> {
    let tokens = if text.contains(name) { lexer::code(text) } else { Vec::new() };
    let form = |at: usize| {
        let close = tokens[at..].iter().find(|it| it.text == ")")?;
        let words = text[tokens[at - 1].span.start..close.span.end].split_whitespace();
        Some(shorten(&Vec::from_iter(words).join(" ")))
    };
    declared(&tokens)
        .filter(|(at, is_function)| *is_function && tokens[*at].text == name)
        .filter_map(|it| form(it.0))
        .collect()
}

/// The index of each name that follows a type, and whether it is a function's.
fn declared<'t>(tokens: &'t [Token]) -> impl Iterator<Item = (usize, bool)> + 't {
    tokens.windows(3).enumerate().filter_map(|(at, three)| {
        let [before, name, after] = [0, 1, 2].map(|it| &*three[it].text);
        let follows_type = (lexer::is_name(before) && !matches!(before, "return" | "else"))
            || (before, after) == ("}", ";");
        let is_declared = follows_type
            && lexer::is_name(name)
            && matches!(after, "(" | "=" | ";" | "," | ")" | "[");
        is_declared.then_some((at + 1, after == "("))
    })
}

/// Names the function or variable that a slip or two would turn into `given`.
fn suggestion(given: &str, wants_function: bool, includes: &Includes) -> Option<String> {
    let built_in = BUILT_IN.split_whitespace().filter(|it| it.starts_with("gl_") != wants_function);
    let mut known = BTreeSet::from_iter(built_in.map(String::from));
    for Source { content, .. } in &includes.sources {
        let tokens = lexer::code(&content.text);
        known.extend(
            declared(&tokens)
                .filter(|it| it.1 == wants_function)
                .map(|it| tokens[it.0].text.to_string()),
        );
        known.extend(content.directives_named("define").map(|it| it.argument(0).to_owned()));
    }
    let distance =
        |name: &String| strsim::osa_distance(&given.to_lowercase(), &name.to_lowercase());
    let near =
        known.iter().filter(|name| *name != given && distance(name) <= (given.len() / 3).min(3));
    near.min_by_key(|name| distance(name)).map(|name| format!("did you mean `{name}`?"))
}
