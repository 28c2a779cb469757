//! Places a diagnostic in the sources of its job.

use super::lexer::{self, Include};
use super::{Includes, Mention, Source};
use crate::model::{Diagnostic, IncludeSite};
use crate::support::limits;
use crate::support::text::{column_at, find_word, line_at};

impl Includes<'_> {
    /// Puts a diagnostic that has no line yet at `mention`.
    pub fn place_at(&self, diagnostic: Diagnostic, mention: Mention) -> Diagnostic {
        let (source, offset) = (&self.sources[mention.source], mention.offset);
        let text = &source.content.text;
        diagnostic.in_file(&source.name).at(line_at(text, offset), Some(column_at(text, offset)))
    }

    /// The first line of `includer` whose look-up found `included`.
    fn line_of_include(&self, includer: usize, included: usize) -> u32 {
        let finds_it = |include: &Include| {
            self.trace.iter().any(|(it, found)| {
                (it.includer, &it.target, *found) == (includer, &include.target, Some(included))
            })
        };
        self.sources[includer].content.includes().into_iter().find(finds_it).map_or(1, |it| it.line)
    }

    /// Gives a diagnostic its file, position, excerpt and include chain, as far as they are known.
    pub fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let details = &mut *diagnostic.0;
        if let (None, Some(subject)) = (details.line, &details.subject) {
            let named = |source: &&Source| {
                details
                    .file
                    .as_ref()
                    .is_none_or(|file| *file == source.name || *file == self.sources[0].name)
            };
            let found = self.sources.iter().filter(named).find_map(|source| {
                let offset =
                    find_word(&lexer::blank_comments(&source.content.text), subject).next()?;
                Some((source.name.clone(), line_at(&source.content.text, offset)))
            });
            if let Some((file, line)) = found.filter(|_| !subject.is_empty()) {
                (details.file, details.line) = (Some(file), Some(line));
            }
        }
        let file = details.file.get_or_insert_with(|| self.sources[0].name.clone());
        let Some(mut index) = self.sources.iter().position(|source| source.name == *file) else {
            return diagnostic;
        };
        let content = &self.sources[index].content;
        let line =
            details.line.and_then(|line| content.text.lines().nth(line.checked_sub(1)? as usize));
        // After a `#line`, a compiler's number need not be that of the line in the file.
        let has_subject = |line: &str| {
            details.subject.as_ref().is_some_and(|it| find_word(line, it).next().is_some())
        };
        let line = line
            .filter(|line| has_subject(line) || content.directives_named("line").next().is_none());
        if let Some(line) = line {
            // Compilers point somewhere near the token that they name.
            let columns =
                details.subject.iter().filter(|subject| !subject.is_empty()).flat_map(|subject| {
                    find_word(line, subject).take(100).map(|offset| column_at(line, offset))
                });
            let reported = details.column;
            details.column =
                columns.min_by_key(|column| column.abs_diff(reported.unwrap_or(0))).or(reported);
            details.excerpt = (line.len() <= limits::SHOWN_CHARACTERS).then(|| line.to_owned());
        }
        // Text pasted from a web page brings spaces and quotes that look like the real ones.
        let text = &self.sources[index].content.text;
        let may_be_unicode =
            [".wgsl", ".wesl"].iter().any(|it| self.sources[index].name.ends_with(it));
        let blanked = if text.is_ascii() || may_be_unicode {
            String::new()
        } else {
            lexer::blank_comments(text)
        };
        let code = details.line.and_then(|line| blanked.lines().nth(line.checked_sub(1)? as usize));
        if let Some(odd) = code
            .filter(|code| !code.contains(['"', '#']))
            .and_then(|code| code.chars().find(|c| !c.is_ascii()))
        {
            details.help.get_or_insert(format!(
                "outside comments a shader must be ASCII, and this line has U+{:04X}",
                u32::from(odd)
            ));
        }
        details.included_from.clear();
        while let Some((parent, line)) = self.parents[index] {
            // A vendored result does not record the line.
            let line = if line == 0 { self.line_of_include(parent, index) } else { line };
            details
                .included_from
                .push(IncludeSite { file: self.sources[parent].name.clone(), line });
            index = parent;
        }
        diagnostic
    }
}
