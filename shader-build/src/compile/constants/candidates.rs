//! Finds the names in a header that may stand for a number. The compiler decides which do.

use std::collections::HashSet;
use std::ops::Range;

use crate::compile::language::harness::MACRO;
use crate::source::Content;
use crate::source::lexer::{self, Directive};
use crate::support::text::is_identifier;

/// Words put into the preprocessor's input, to be found again in its output.
const ENTER_INCLUDE: &str = "shader_probe_enter";
const LEAVE_INCLUDE: &str = "shader_probe_leave";

/// GLSL's own limit.
const LONGEST_NAME: usize = 1024;

#[derive(Debug, PartialEq)]
pub(super) struct ConstantName {
    pub name: String,
    pub is_macro: bool,
}

/// The object-like macros that `header` defines in any branch, but for its include guard.
pub(super) fn macro_names<'a>(header: &'a Content, file: &str) -> Vec<&'a str> {
    let mut seen: HashSet<_> = guard(header, file).into_iter().collect();
    let has_parameters = |it: &Directive| matches!(&it.arguments[..], [name, open, ..] if open.text == "(" && open.span.start == name.span.end);
    let defines =
        header.directives().iter().filter(|it| it.name == "define" && !has_parameters(it));
    defines
        .map(|it| it.argument(0))
        .filter(|name| is_identifier(name) && seen.insert(name))
        .collect()
}

/// The last words of the names that people give to guards.
const GUARD_ENDINGS: &str = "H HH HPP INC GLSL GLSLI HLSL HLSLI FXH SLANG INCLUDED GUARD ONCE";

/// The macro of an `#ifndef` around the whole file, if it is 1 and is named as a guard. To the
/// preprocessor a guard is like any other macro, and one without a value is no number anyway.
fn guard<'a>(header: &'a Content, file: &str) -> Option<&'a str> {
    let directives: Vec<_> = header.directives().iter().filter(|it| it.name != "pragma").collect();
    let [test, define, inner @ .., end] = &directives[..] else { return None };
    let name = define.argument(0);
    let tests_it = match (&*test.name, &lexer::texts(&test.arguments)[..]) {
        ("ifndef", [tested])
        | ("if", ["!", "defined", tested] | ["!", "defined", "(", tested, ")"]) => *tested == name,
        _ => false,
    };
    let (stem, bare) = (file.split('.').next().unwrap_or(file), name.trim_matches('_'));
    let ending = bare.rsplit_once('_').map_or("", |(_, ending)| ending);
    let is_named_so = bare.eq_ignore_ascii_case(stem)
        || GUARD_ENDINGS.split(' ').any(|it| it.eq_ignore_ascii_case(ending));
    let tests_it =
        tests_it && is_named_so && define.argument(1) == "1" && define.arguments.len() == 2;
    let mut depth = 1;
    let stays_open = inner.iter().all(|directive| {
        depth += i32::from(directive.name.starts_with("if")) - i32::from(directive.name == "endif");
        depth > 0
    });
    let is_blank = |span: Range<usize>| lexer::tokens(&header.text[span]).next().is_none();
    let holds_more = !is_blank(define.span.end..end.start);
    let is_whole = end.name == "endif" && is_blank(end.span.end..header.text.len());
    (tests_it && define.name == "define" && stays_open && holds_more && is_whole).then_some(name)
}

/// The header with a word on either side of each `#include`, which tells its constants from theirs.
pub(super) fn mark_includes(header: &Content) -> String {
    let includes = header.directives().iter().filter(|directive| directive.name == "include");
    let marks = includes.flat_map(|Directive { start, span, .. }| {
        [
            (*start..*start, format!("{ENTER_INCLUDE}\n")),
            (span.end..span.end, format!("\n{LEAVE_INCLUDE}")),
        ]
    });
    lexer::rewrite(&header.text, marks.collect())
}

/// `preprocessed` is the header and then, for each of `macros` that is defined, [`MACRO`], its
/// index and its expansion.
pub(super) fn find(preprocessed: &str, macros: &[&str], qualifiers: &[&str]) -> Vec<ConstantName> {
    let tokens = lexer::code(preprocessed);
    let tokens = lexer::texts(&tokens);
    let mut parts = tokens.split(|token| *token == MACRO);
    let globals = Globals::of(parts.next().unwrap_or_default(), qualifiers);
    let numeric = parts.filter_map(|part| {
        let (index, expansion) = part.split_first()?;
        macros.get(index.parse::<usize>().ok()?).filter(|_| globals.may_be_number(expansion))
    });
    let mut seen = HashSet::new();
    (numeric.map(|name| (*name, true)).chain(globals.own.iter().map(|name| (*name, false))))
        .filter(|(name, _)| name.len() <= LONGEST_NAME && seen.insert(*name))
        .map(|(name, is_macro)| ConstantName { name: name.to_owned(), is_macro })
        .collect()
}

/// What is declared outside any function.
#[derive(Default)]
struct Globals<'a> {
    /// Every constant, whatever its type and its file.
    constants: HashSet<&'a str>,
    structs: HashSet<&'a str>,
    /// The header's own constants that may be scalars or vectors.
    own: Vec<&'a str>,
}

impl<'a> Globals<'a> {
    fn of(tokens: &[&'a str], qualifiers: &[&str]) -> Self {
        let mut globals = Self::default();
        let (mut brackets, mut includes) = (0_u32, 0_u32);
        // Its outermost tokens, brackets included.
        let mut statement = Vec::new();
        for &token in tokens {
            match token {
                ENTER_INCLUDE => includes += 1,
                LEAVE_INCLUDE => includes = includes.saturating_sub(1),
                "(" | "[" | "{" => brackets += 1,
                ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            if brackets > 0 || matches!(token, ENTER_INCLUDE | LEAVE_INCLUDE) {
                continue;
            }
            statement.push(token);
            if token == ";" || (token == "}" && !statement.contains(&"=")) {
                globals.add(&statement, includes == 0, qualifiers);
                statement.clear();
            }
        }
        globals
    }

    fn add(&mut self, statement: &[&'a str], is_own: bool, qualifiers: &[&str]) {
        if let ["struct", name, ..] = statement {
            self.structs.insert(name);
        }
        let head = statement.split(|token| *token == "=").next().unwrap_or_default();
        if !qualifiers.iter().all(|word| head.contains(word)) {
            return;
        }
        let is_aggregate = |token: &&str| {
            self.structs.contains(token)
                || ["mat", "dmat"].iter().any(|prefix| {
                    token.strip_prefix(prefix).is_some_and(|size| size.starts_with(['2', '3', '4']))
                })
        };
        let type_tokens = &head[..head.len() - 1];
        let is_wanted = is_own && !type_tokens.iter().any(is_aggregate);
        for declarator in statement.split(|token| *token == ",") {
            let Some(equals) = declarator.iter().position(|token| *token == "=") else { continue };
            let (before, after) = declarator.split_at(equals);
            let name =
                before.iter().rfind(|token| **token != "]").filter(|name| is_identifier(name));
            if let Some(name) = name.filter(|_| after.get(1) != Some(&"=")) {
                self.constants.insert(name);
                if is_wanted && !before.contains(&"]") {
                    self.own.push(name);
                }
            }
        }
    }

    /// Whether `tokens` could be one expression over literals and constants.
    fn may_be_number(&self, tokens: &[&str]) -> bool {
        // For each open bracket, whether it is a call's. Any other comma would drop all but one value.
        let mut open = Vec::new();
        let mut has_value = false;
        for (index, &token) in tokens.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", |index| tokens[index]);
            let after = tokens.get(index + 1).copied().unwrap_or_default();
            let is_value = token.starts_with(|c: char| c.is_ascii_digit())
                || matches!(token, "true" | "false")
                || self.constants.contains(token);
            let is_in_path = before == "::" || after == "::";
            has_value |= is_value || is_in_path;
            let fits = match token {
                _ if is_value => true,
                "(" | "[" => {
                    open.push(token == "(" && is_identifier(before));
                    true
                }
                ")" | "]" => open.pop().is_some(),
                "," => open.last() == Some(&true),
                "layout" | "register" => false,
                // A call, a member, part of a path, or the type of a cast.
                _ if is_identifier(token) => {
                    after == "(" || before == "." || is_in_path || (before, after) == ("(", ")")
                }
                _ => token == "::" || "+-*/%<>=!&|^~?:.".contains(token),
            };
            if !fits {
                return false;
            }
        }
        has_value && open.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_is_told_from_a_default() {
        let macro_names = |text: &str| -> Vec<String> {
            macro_names(&Content::from_text(text.into()), "g.glsl")
                .into_iter()
                .map(String::from)
                .collect()
        };
        assert_eq!(
            macro_names("#ifndef G\n#define G 1\n#define A 2\n#define F(x) x\n#endif\n"),
            ["A"]
        );
        assert_eq!(
            macro_names("#if !defined(G)\n#define G 1\nconst int a = 1;\n#endif\n"),
            [""; 0]
        );
        assert_eq!(macro_names("#ifndef A\n#define A 1\n#endif\n"), ["A"]);
        for first in ["G 16", "USE_FOG 1"] {
            let name = first.split(' ').next().unwrap();
            assert_eq!(
                macro_names(&format!("#ifndef {name}\n#define {first}\n#define B 4\n#endif\n")),
                [name, "B"]
            );
        }
        let defaults = "#ifndef A\n#define A 1\n#endif\n#ifndef B\n#define B 1\n#endif\n";
        assert_eq!(macro_names(defaults), ["A", "B"]);
    }

    #[test]
    fn only_the_headers_own_scalars_and_vectors_are_candidates() {
        let text = format!(
            "{ENTER_INCLUDE}\n#line 1\nconst int FAR = 1;\n{LEAVE_INCLUDE}\nstruct S {{ int a; }};\n\
             const int A = max(1, 2), LIST[2] = {{ 1, 2 }}, B = A == 2 ? 1 : 0; const S s = S(1);\n\
             void f(const int p) {{ const int LOCAL = 1; }} const mat2 M = mat2(1); const vec2 V = vec2(1.e-3);\n\
             {MACRO} 0 FAR + LIST[1] {MACRO} 1 1, 2 {MACRO} 2 {MACRO} 3 u.x * 2 {MACRO} 4 vec2(1, .5).x"
        );
        let found = find(&text, &["SUM", "PAIR", "EMPTY", "CODE", "PART"], &["const"]);
        let names: Vec<_> = found.iter().map(|candidate| &*candidate.name).collect();
        assert_eq!(names, ["SUM", "PART", "A", "B", "V"]);
    }
}
