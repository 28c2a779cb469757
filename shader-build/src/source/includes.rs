//! The sources of one job, and every look-up that led to them.
//!
//! The cache stores the look-ups and repeats them before it trusts a result, so a header that now
//! shadows another is noticed although no file that was read has changed.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Inputs, Loader, Search, Source, scan};
use crate::diagnostic::Place;
use crate::stored::stored_structs;
use crate::{Diagnostic, limits};

/// One look-up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    /// The index of the source that asks.
    pub includer: usize,
    pub target: String,
    pub angled: bool,
}

stored_structs! { Request { includer, target, angled } }

pub(crate) struct Includes<'a> {
    loader: &'a Loader,
    search: Search<'a>,
    /// The shader itself, and then each header in the order of first use.
    pub sources: Vec<Source>,
    /// For each source, the source and line that first included it.
    parents: Vec<Option<(usize, u32)>>,
    /// Each distinct look-up in order, with the index of the source that it found.
    pub trace: Vec<(Request, Option<usize>)>,
    answers: HashMap<Request, Option<usize>>,
    pub inputs: Inputs,
}

impl<'a> Includes<'a> {
    pub fn new(loader: &'a Loader, search: Search<'a>, shader: Source) -> Self {
        let (trace, answers, inputs) = Default::default();
        Self { loader, search, sources: vec![shader], parents: vec![None], trace, answers, inputs }
    }

    /// The same shader with nothing looked up yet.
    pub fn restart(&self) -> Self {
        Self::new(self.loader, self.search.clone(), self.sources[0].clone())
    }

    /// Finds what `request`, on `line` of its includer, stands for.
    pub fn resolve(&mut self, request: &Request, line: u32) -> Result<Option<usize>, Diagnostic> {
        if let Some(answer) = self.answers.get(request) {
            return Ok(*answer);
        }
        if self.trace.len() >= limits::INCLUDE_COUNT {
            return Err(self.too_many());
        }
        let mut answer = None;
        for name in self.candidates(request) {
            let Some(path) = self.search.path(&name, &mut self.inputs) else { continue };
            let loaded = self.loader.text(&path);
            let seen = if matches!(loaded, Ok(None)) {
                &mut self.inputs.absent
            } else {
                &mut self.inputs.files
            };
            seen.insert(path.clone());
            if let Some(content) = loaded? {
                answer = self.sources.iter().position(|source| source.name == name).or_else(|| {
                    self.sources.push(Source { name, path, content });
                    self.parents.push(Some((request.includer, line)));
                    Some(self.sources.len() - 1)
                });
                break;
            }
        }
        self.answers.insert(request.clone(), answer);
        self.trace.push((request.clone(), answer));
        Ok(answer)
    }

    /// Looks up every `#include` that the sources spell out, whether or not an `#if` skips it.
    pub fn resolve_all(&mut self) -> Result<(), Diagnostic> {
        let mut includer = 0;
        while let Some(source) = self.sources.get(includer) {
            for scan::Include { target, angled, line, .. } in scan::includes(source.content.code())
            {
                self.resolve(&Request { includer, target, angled }, line)?;
            }
            includer += 1;
        }
        Ok(())
    }

    fn candidates(&self, request: &Request) -> Vec<String> {
        let includer = self.sources.get(request.includer);
        includer.map_or(Vec::new(), |includer| {
            self.search.candidates(&includer.name, &request.target, request.angled)
        })
    }

    /// For a source with `#pragma once`, the first source that is the same file under any name.
    pub fn once_identity(&self, index: usize) -> Option<usize> {
        let source = &self.sources[index];
        // The first test spares most headers the slower second.
        source.content.text.contains("once").then_some(())?;
        scan::pragma_once(source.content.code()).next()?;
        let real =
            |source: &Source| source.path.canonicalize().unwrap_or_else(|_| source.path.clone());
        let is_same = |other: &Source| {
            other.content.hash == source.content.hash && real(other) == real(source)
        };
        Some(self.sources[..index].iter().position(is_same).unwrap_or(index))
    }

    /// Adds what the look-ups found, and did not find, to a cache key.
    pub fn hash_answers(&self, key: &mut crate::cache::KeyBuilder) {
        key.add(&self.trace);
        for (index, source) in self.sources.iter().enumerate().skip(1) {
            key.add(&(&source.name, source.content.hash, self.once_identity(index)));
        }
    }

    pub fn too_many(&self) -> Diagnostic {
        Diagnostic::error(format!("the shader has more than {} includes", limits::INCLUDE_COUNT))
    }

    /// The error for a look-up that found nothing.
    pub fn not_found(&self, request: &Request, line: u32) -> Diagnostic {
        let mut error = Diagnostic::error(format!("cannot find the include `{}`", request.target))
            .in_file(&self.sources[request.includer].name)
            .at(line, None)
            .about(&request.target)
            .with_help(
                "name its folder in the `include` setting, or `export` it from a dependency",
            );
        let tried: Vec<PathBuf> = (self.candidates(request).iter())
            .filter_map(|name| self.search.path(name, &mut Inputs::default()))
            .collect();
        for path in &tried {
            error = error.with_note(format!("looked for {}", path.display()));
        }
        // Such a path works for its author on Windows and macOS.
        match tried.iter().find_map(|path| same_but_for_case(path)) {
            Some(name) => {
                error.with_help(format!("names are case-sensitive here: the file is `{name}`"))
            }
            None => error,
        }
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
                let offset = scan::find_word(source.content.code(), subject).next()?;
                Some((source.name.clone(), scan::line_at(&source.content.text, offset)))
            });
            if let Some((file, line)) = found.filter(|_| !subject.is_empty()) {
                (details.file, details.line) = (Some(file), Some(line));
            }
        }
        let file = details.file.get_or_insert_with(|| self.sources[0].name.clone());
        let Some(mut index) = self.sources.iter().position(|source| source.name == *file) else {
            return diagnostic;
        };
        let line = details.line.and_then(|line| {
            self.sources[index].content.text.lines().nth(line.checked_sub(1)? as usize)
        });
        if let Some(line) = line {
            // Compilers point somewhere near the token that they name.
            let columns =
                details.subject.iter().filter(|subject| !subject.is_empty()).flat_map(|subject| {
                    scan::find_word(line, subject)
                        .take(100)
                        .map(|offset| scan::column_at(line, offset))
                });
            let reported = details.column;
            details.column =
                columns.min_by_key(|column| column.abs_diff(reported.unwrap_or(0))).or(reported);
            details.excerpt = (line.len() <= limits::SHOWN_CHARACTERS).then(|| line.to_owned());
        }
        // Text pasted from a web page brings spaces and quotes that look like the real ones.
        let code = details.line.and_then(|line| {
            self.sources[index].content.code().lines().nth(line.checked_sub(1)? as usize)
        });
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
            details.included_from.push(Place { file: self.sources[parent].name.clone(), line });
            index = parent;
        }
        diagnostic
    }
}

fn same_but_for_case(path: &std::path::Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?.to_lowercase();
    let mut names = path
        .parent()?
        .read_dir()
        .ok()?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    names.find(|name| name.to_lowercase() == wanted && path.file_name() != Some(name.as_ref()))
}
