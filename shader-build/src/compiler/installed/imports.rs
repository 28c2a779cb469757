//! Finds the ways of naming a file other than a plain `#include`.

use std::ops::Range;

use crate::source::scan;

/// One of Slang's `import a.b_c;`, `__include "d";` and `implementing e;`.
#[derive(Debug, PartialEq)]
pub(super) struct Import {
    /// The name, with its quotes if it has any.
    pub span: Range<usize>,
    /// The files that it may mean, in the order in which Slang tries them.
    pub targets: Vec<String>,
    /// `implementing` names the module that a file belongs to, and loads nothing.
    pub is_implementing: bool,
}

pub(super) fn imports(code: &str) -> Vec<Import> {
    let import = |keyword: &str, offset: usize| {
        let rest = code[offset + keyword.len()..].trim_start();
        let (name, length) = if let Some(quoted) = rest.strip_prefix('"') {
            let name = quoted.split_once('"')?.0;
            (name.strip_suffix(".slang").unwrap_or(name).to_owned(), name.len() + 2)
        } else {
            let end =
                rest.find(|c: char| !scan::is_word_character(c) && c != '.' && !c.is_whitespace())?;
            let dotted = rest[..end].trim_end();
            let parts: Vec<_> = dotted.split('.').map(str::trim).collect();
            (
                parts.iter().all(|part| scan::is_identifier(part)).then(|| parts.join("/"))?,
                dotted.len(),
            )
        };
        let mut targets =
            vec![format!("{name}.slang"), format!("{}.slang", name.replace('_', "-"))];
        targets.dedup();
        let start = code.len() - rest.len();
        let import = Import {
            span: start..start + length,
            targets,
            is_implementing: keyword == "implementing",
        };
        (rest[length..].trim_start().starts_with(';') && !name.contains('\n')).then_some(import)
    };
    let keywords = ["import", "__import", "__include", "implementing"];
    keywords
        .into_iter()
        .flat_map(|keyword| {
            scan::find_word(code, keyword).filter_map(move |offset| import(keyword, offset))
        })
        .collect()
}

/// Whether a Slang file gives its module a name. Otherwise the module goes by the file's.
pub(super) fn declares_module(code: &str) -> bool {
    scan::find_word(code, "module").any(|offset| {
        let name =
            code[offset + "module".len()..].split_once(';').map_or("", |(name, _)| name.trim());
        name.starts_with('"') || name.split('.').all(scan::is_identifier)
    })
}

/// A use of `__has_include`.
pub(super) struct Question<'a> {
    pub span: Range<usize>,
    /// The file, and whether it is in angle brackets. `None` if it is not spelled out.
    pub target: Option<(&'a str, bool)>,
}

pub(super) fn questions(code: &str) -> Vec<Question<'_>> {
    let question = |keyword: &str, offset: usize| {
        // `#ifdef __has_include` asks about the compiler, and a `#define` stands in for it.
        let before = code[..offset].trim_end_matches([' ', '\t', '(']);
        if ["def", "define", "defined"].iter().any(|word| before.ends_with(word)) {
            return None;
        }
        let spelled = || {
            let rest = code[offset + keyword.len()..].trim_start().strip_prefix('(')?.trim_start();
            let angled = rest.starts_with('<');
            let (target, rest) =
                rest.strip_prefix(['<', '"'])?.split_once(if angled { '>' } else { '"' })?;
            let end = code.len() - rest.trim_start().strip_prefix(')')?.len();
            (keyword == "__has_include")
                .then_some(Question { span: offset..end, target: Some((target, angled)) })
        };
        Some(spelled().unwrap_or(Question { span: offset..offset + keyword.len(), target: None }))
    };
    let keywords = ["__has_include", "__has_include_next"];
    keywords
        .into_iter()
        .flat_map(|keyword| {
            scan::find_word(code, keyword).filter_map(move |offset| question(keyword, offset))
        })
        .collect()
}

/// The directives that would read a file, but are not among the `plain` ones.
pub(super) fn other_includes(code: &str, plain: &[scan::Include]) -> Vec<Range<usize>> {
    let span = |directive: scan::Directive| {
        directive.offset..directive.offset + directive.name.len() + directive.rest.len()
    };
    let reads_file = |span: &Range<usize>| {
        let joined = code[span.clone()].replace("\\\n", "");
        let name =
            joined.trim_start().split(|c| !scan::is_word_character(c)).next().unwrap_or_default();
        let is_plain =
            plain.binary_search_by_key(&span.start, |include| include.span.start).is_ok();
        matches!(name, "include" | "include_next" | "import") && !is_plain
    };
    scan::directives(code).map(span).filter(reads_file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_name_files_as_slang_does() {
        let code = "__exported import a . b_c ;\n__include \"d/e.slang\";\nint import = 1; f(import);\nimplementing g;";
        let found: Vec<_> = imports(code)
            .into_iter()
            .map(|import| (&code[import.span], import.targets.join(" ")))
            .collect();
        let expected = [
            ("a . b_c", "a/b_c.slang a/b-c.slang"),
            ("\"d/e.slang\"", "d/e.slang"),
            ("g", "g.slang"),
        ];
        assert_eq!(found, expected.map(|(name, targets)| (name, targets.to_owned())));
    }

    #[test]
    fn only_spelled_out_questions_have_a_target() {
        let code = "#if defined(__has_include) && __has_include( <a b> ) || __has_include(M)\n#define H __has_include\n";
        let targets: Vec<_> = questions(code).into_iter().map(|question| question.target).collect();
        assert_eq!(targets, [Some(("a b", true)), None, None]);
    }

    #[test]
    fn disguised_includes_are_found() {
        let code =
            "#include \"a\"\n#include M\n#inc\\\nlude \"b\"\n#include_next <c>\n#define include\n";
        assert_eq!(other_includes(code, &scan::includes(code)).len(), 3);
    }
}
