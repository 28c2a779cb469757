//! Follows `#ifdef` and `#define` far enough to tell which lines the preprocessor keeps.
//!
//! It evaluates no expression and expands no macro. Throughout, `None` means that only the
//! preprocessor can tell.

use std::collections::HashMap;

use crate::source::Content;
use crate::source::scan::{self, Directive};

/// The directives of a text, unless it has something that glslang may read otherwise than `scan`.
pub(super) fn plain_directives(content: &Content) -> Option<Vec<Directive<'_>>> {
    let (text, code) = (&content.text, content.code());
    // Once spliced, an open comment would swallow the start of its includer.
    let ends_in_comment = text.rfind("/*").is_some_and(|at| !text[at + 2..].contains("*/"));
    if ends_in_comment || text.contains("\\\"") {
        return None;
    }
    let (mut directives, mut plain_continuations) = (Vec::new(), 0);
    for directive in scan::directives(code) {
        // A comment that ends on this line may have begun after other tokens.
        let line = text[..directive.offset].rfind('\n').map_or(0, |end| end + 1);
        if text[line..directive.offset].trim_matches([' ', '\t']) != "#" {
            return None;
        }
        if directive.name == "define" && !directive.rest.contains('"') {
            for (at, _) in directive.rest.match_indices("\\\n") {
                let splits_token =
                    directive.rest[..at].ends_with(|c| c == '/' || scan::is_word_character(c));
                plain_continuations += usize::from(!splits_token);
            }
        }
        directives.push(directive);
    }
    (text.matches("\\\n").count() == plain_continuations).then_some(directives)
}

/// Whether each macro that was named so far is defined.
#[derive(Default)]
pub(crate) struct Macros(HashMap<String, Option<bool>>);

impl Macros {
    /// What a preamble defines.
    pub fn after(preamble: &str) -> Option<Self> {
        let (mut macros, mut branches) = (Self::default(), Branches::default());
        for directive in plain_directives(&Content::from_text(preamble.to_owned()))? {
            branches.pass(&directive, &mut macros)?;
        }
        branches.are_closed().then_some(macros)
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        let may_be_built_in = name.starts_with("GL_")
            || matches!(name, "VULKAN" | "__LINE__" | "__FILE__" | "__VERSION__");
        if may_be_built_in { None } else { self.0.get(name).copied().unwrap_or(Some(false)) }
    }

    fn set(&mut self, name: &str, is_defined: bool, is_kept: Option<bool>) {
        match is_kept {
            Some(true) => _ = self.0.insert(name.into(), Some(is_defined)),
            None if self.is_defined(name) != Some(is_defined) => {
                self.0.insert(name.into(), None);
            }
            _ => {}
        }
    }
}

/// The conditionals that are open in one file, outermost first.
#[derive(Default)]
pub(super) struct Branches(Vec<Branch>);

struct Branch {
    /// Whether the lines of this branch are kept, if those around it are.
    holds: Option<bool>,
    /// Whether this branch or an earlier one holds.
    any_holds: Option<bool>,
}

impl Branches {
    /// glslang refuses deeper ones.
    const MOST: usize = 64;

    /// Whether the preprocessor keeps the next line.
    pub fn keep_line(&self) -> Option<bool> {
        if self.0.iter().any(|branch| branch.holds == Some(false)) {
            return Some(false);
        }
        self.0.iter().all(|branch| branch.holds == Some(true)).then_some(true)
    }

    pub fn are_closed(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes note of any directive but `#include`.
    pub fn pass(&mut self, directive: &Directive, macros: &mut Macros) -> Option<()> {
        let name = || {
            let mut words = directive.rest.trim_start().split(|c| !scan::is_word_character(c));
            words.next().filter(|word| scan::is_identifier(word))
        };
        let mut open = |holds| self.0.push(Branch { holds, any_holds: holds });
        match directive.name {
            "if" => open(None),
            "ifdef" => open(macros.is_defined(name()?)),
            "ifndef" => open(macros.is_defined(name()?).map(|is_defined| !is_defined)),
            "elif" => {
                let branch = self.0.last_mut()?;
                branch.any_holds = branch.any_holds.filter(|holds| *holds);
                branch.holds = branch.any_holds.map(|_| false);
            }
            "else" => {
                let branch = self.0.last_mut()?;
                branch.holds = branch.any_holds.map(|holds| !holds);
                branch.any_holds = Some(true);
            }
            "endif" => _ = self.0.pop()?,
            "define" => macros.set(name()?, true, self.keep_line()),
            "undef" => macros.set(name()?, false, self.keep_line()),
            "version" | "extension" | "pragma" | "line" | "error" => {}
            _ => return None,
        }
        (self.0.len() <= Self::MOST).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a line after `lines`, which are parted by `|`, is kept.
    fn keeps(lines: &str) -> Option<bool> {
        let content = Content::from_text(lines.replace('|', "\n") + "\n");
        let (mut macros, mut branches) = (Macros::after("#define SET 1\n")?, Branches::default());
        for directive in plain_directives(&content)? {
            branches.pass(&directive, &mut macros)?;
        }
        branches.keep_line()
    }

    #[test]
    fn guards_and_switches_are_certain() {
        for kept in [
            "#ifndef __G__|#define __G__",
            " #  ifdef SET // note",
            "#undef SET|#ifdef SET|#else",
            "#define F(x) \\|  x; \\|#ifdef OTHER|#ifdef F",
            "#if A|#define SET 1|#endif|#ifdef SET",
            "#ifdef OTHER|#undef SET|#endif|#ifdef SET",
        ] {
            assert_eq!(keeps(kept), Some(true), "{kept}");
        }
        for skipped in
            ["#ifndef SET", "#if A|#ifdef OTHER", "#ifdef SET|#elif A", "/*|#define A|*/|#ifdef A"]
        {
            assert_eq!(keeps(skipped), Some(false), "{skipped}");
        }
    }

    #[test]
    fn all_else_is_left_to_the_preprocessor() {
        for doubtful in [
            "#if SET",
            "#ifdef OTHER|#elif A|#else",
            "#ifdef VULKAN",
            "#ifndef GL_EXT_ray_query",
            "#if A|#define B|#endif|#ifdef B",
            "#if A|#undef SET|#endif|#ifdef SET",
            "#endif",
            "#def\\|ine A",
            "#define A\\|B",
            "// note \\|#define A",
            "#define A /*|*/ #undef SET",
            "#define /*|*/ A",
            "/* open",
            "f(\"\\\" /* \"); /**/",
        ] {
            assert_eq!(keeps(doubtful), None, "{doubtful}");
        }
    }
}
