//! The sources of one job, and every look-up that led to them.
//!
//! The cache stores the look-ups and repeats them before it trusts a result, so a header that now
//! shadows another is noticed although no file that was read has changed.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::lexer::Include;
use super::{Inputs, Loader, Search, Source};
use crate::model::Diagnostic;
use crate::support::limits;

/// One look-up of an include.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct IncludeRequest {
    /// The index of the source that asks.
    pub includer: usize,
    pub target: String,
    pub angled: bool,
}

#[derive(Clone)]
pub(crate) struct Includes<'a> {
    loader: &'a Loader,
    search: Search<'a>,
    /// The shader itself, and then each header in the order of first use.
    pub sources: Vec<Source>,
    /// For each source, the source and line that first included it. A look-up that is repeated from a
    /// store has the line 0.
    pub parents: Vec<Option<(usize, u32)>>,
    /// Each distinct look-up in order, with the index of the source that it found.
    pub trace: Vec<(IncludeRequest, Option<usize>)>,
    answers: HashMap<IncludeRequest, Option<usize>>,
    pub inputs: Inputs,
}

impl<'a> Includes<'a> {
    pub fn new(loader: &'a Loader, search: Search<'a>, shader: Source) -> Self {
        let (trace, answers, inputs) = Default::default();
        Self { loader, search, sources: vec![shader], parents: vec![None], trace, answers, inputs }
    }

    /// A shader that is given as text, outside any package.
    #[cfg(any(test, feature = "watch", feature = "fuzzing"))]
    pub fn of_text(loader: &'a Loader, spec: &'a super::SearchPath, text: String) -> Self {
        let content = std::sync::Arc::new(super::Content::from_text(text));
        let shader = Source { name: "a.comp".into(), path: "a.comp".into(), content };
        Self::new(loader, Search::new("".as_ref(), spec, None), shader)
    }

    /// The same shader with nothing looked up yet.
    pub fn restart(&self) -> Self {
        Self::new(self.loader, self.search.clone(), self.sources[0].clone())
    }

    /// Finds what `request`, on `line` of its includer, stands for.
    pub fn resolve(
        &mut self,
        request: &IncludeRequest,
        line: u32,
    ) -> Result<Option<usize>, Diagnostic> {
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
            self.inputs.note(&path, &loaded);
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
            for Include { target, angled, line, .. } in source.content.includes() {
                self.resolve(&IncludeRequest { includer, target, angled }, line)?;
            }
            includer += 1;
        }
        Ok(())
    }

    fn candidates(&self, request: &IncludeRequest) -> Vec<String> {
        let includer = self.sources.get(request.includer);
        includer.map_or(Vec::new(), |includer| {
            self.search.candidates(&includer.name, &request.target, request.angled)
        })
    }

    /// The files that `request` could mean.
    pub(super) fn tried(&self, request: &IncludeRequest) -> Vec<PathBuf> {
        let names = self.candidates(request);
        names.iter().filter_map(|name| self.search.path(name, &mut Inputs::default())).collect()
    }

    pub(super) fn search(&self) -> &Search<'a> {
        &self.search
    }

    /// The first source that is the same file as source `index`, under any name.
    pub fn same_file(&self, index: usize) -> usize {
        let source = &self.sources[index];
        let real = |it: &Source| it.path.canonicalize().unwrap_or_else(|_| it.path.clone());
        let is_same =
            |it: &Source| it.content.hash == source.content.hash && real(it) == real(source);
        self.sources[..index].iter().position(is_same).unwrap_or(index)
    }

    pub fn too_many(&self) -> Diagnostic {
        Diagnostic::error(format!("the shader has more than {} includes", limits::INCLUDE_COUNT))
    }

    /// The error for a look-up that found nothing.
    pub fn not_found(&self, request: &IncludeRequest, line: u32) -> Diagnostic {
        let mut error = Diagnostic::error(format!("cannot find the include `{}`", request.target))
            .in_file(&self.sources[request.includer].name)
            .at(line, None)
            .about(&request.target)
            .with_help(
                "name its folder in the `include` setting, or `export` it from a dependency",
            );
        let tried = self.tried(request);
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
