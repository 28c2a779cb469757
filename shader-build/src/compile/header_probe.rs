//! Compiles a header on its own, inside a generated shader.

use std::sync::Arc;

use super::language::harness::{Harness, ProbedHeader};
use super::{Compilers, language};
use crate::model::{Compiler, Diagnostic, Stage};
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::source::{Content, IncludeRequest, Includes, Source, lexer};

type Probed<T> = Result<T, Vec<Diagnostic>>;

pub(crate) struct HeaderProbe<'a, 'b> {
    pub compilers: &'a Compilers,
    pub job: Job,
    /// The generated shader, the header, and then what that includes.
    pub includes: Includes<'b>,
    /// The header as it was written.
    pub header: Source,
    /// The setting that names the header.
    setting: &'static str,
}

/// Gives `work` the header `includes.sources[0]` with a harness for each stage, and places the
/// errors or warnings that come of it.
pub(crate) fn run<T>(
    compilers: &Compilers,
    job: &Job,
    includes: &mut Includes,
    setting: &'static str,
    work: impl FnOnce(&mut HeaderProbe, &[Harness]) -> Probed<(T, Vec<Diagnostic>)>,
) -> Probed<(T, Vec<Diagnostic>)> {
    let options = CompileOptions { debug_info: Default::default(), ..job.options.clone() };
    let job = Job { entry: None, stage: Some(Stage::Fragment), options, ..job.clone() };
    let header = includes.sources[0].clone();
    let mut probe = HeaderProbe { compilers, job, includes: includes.restart(), header, setting };
    let result = probe.harnesses().and_then(|harnesses| work(&mut probe, &harnesses));
    repeat_look_ups(&probe.includes, includes);

    let generated = &probe.includes.sources[0].name;
    let locate = |mut diagnostics: Vec<Diagnostic>| -> Vec<Diagnostic> {
        let is_past_header =
            |diagnostic: &Diagnostic| diagnostic.0.file.as_ref() == Some(generated);
        let count = diagnostics.len();
        diagnostics.retain(|diagnostic| !is_past_header(diagnostic));
        if diagnostics.len() < count && !diagnostics.iter().any(Diagnostic::is_error) {
            let last_line = includes.sources[0].content.text.lines().count().max(1) as u32;
            let error = Diagnostic::error("code that follows this header does not compile");
            diagnostics
                .push(error.at(last_line, None).with_help("look for a missing bracket or `;`"));
        }
        diagnostics.into_iter().map(|diagnostic| includes.locate(diagnostic)).collect()
    };
    result.map(|(found, warnings)| (found, locate(warnings))).map_err(locate)
}

/// Makes the header's own record of look-ups, which the cache checks, hold all that the probe read.
fn repeat_look_ups(probe: &Includes, includes: &mut Includes) {
    for (request, _) in &probe.trace {
        let name = &probe.sources[request.includer].name;
        let Some(includer) = includes.sources.iter().position(|source| source.name == *name) else {
            continue;
        };
        let directives = includes.sources[includer].content.includes();
        let directive = directives.iter().find(|directive| directive.target == request.target);
        let line = directive.map_or(1, |directive| directive.line);
        // It cannot fail: the probe has loaded this file, and the loader reads each file once.
        _ = includes.resolve(&IncludeRequest { includer, ..request.clone() }, line);
    }
}

/// The header without any `#version`, since the shader around it has one.
pub(super) fn without_version(header: &Content) -> Content {
    let version = header.directives().iter().find(|directive| directive.name == "version");
    let edits = version.map(|version| (version.span.clone(), String::new()));
    Content::from_text(lexer::rewrite(&header.text, edits.into_iter().collect()))
}

impl HeaderProbe<'_, '_> {
    /// Also makes the header the second source, after the shader that is yet to be written.
    fn harnesses(&mut self) -> Probed<Vec<Harness>> {
        let header = self.header.clone();
        let file = header.name.rsplit('/').next().unwrap_or_default();
        self.includes.sources[0] =
            Source { name: format!("{} (probe)", header.name), ..header.clone() };
        let request = IncludeRequest { includer: 0, target: file.to_owned(), angled: false };
        if self.includes.resolve(&request, 1)? != Some(1) || file.contains(['"', '\n']) {
            return Err(Diagnostic::error("an `#include` cannot name this header").into());
        }
        self.set_text(1, without_version(&header.content).text);
        let options = &self.job.options;
        let language = language::of(options.language)
            .ok_or_else(|| Diagnostic::error(format!("`{}` takes only text", self.setting)))?;
        Ok(language.harnesses(&ProbedHeader {
            file,
            content: &header.content,
            options,
            has_wide_integers: !self.compilers.backend(options).is_glslang(),
            has_distinct_halves: options.compiler == Compiler::Dxc,
        }))
    }

    pub fn set_text(&mut self, source: usize, text: String) {
        self.includes.sources[source].content = Arc::new(Content::from_text(text));
    }

    /// A header has no stage, but its code may need one. Failing all, the nearest miss is reported.
    pub fn in_first_stage_that_compiles<'h, T>(
        &mut self,
        harnesses: &'h [Harness],
        mut compile: impl FnMut(&mut Self, &'h Harness) -> Probed<T>,
    ) -> Probed<T> {
        let mut failures = Vec::new();
        for harness in harnesses {
            self.job.stage = Some(harness.stage);
            match compile(self, harness) {
                Ok(found) => return Ok(found),
                // A crash or the time limit would only come again.
                Err(errors)
                    if failures.is_empty() && errors.iter().all(|error| error.line().is_none()) =>
                {
                    return Err(errors);
                }
                Err(errors) => failures.push(errors),
            }
        }
        let distance = |errors: &Vec<Diagnostic>| {
            let first = errors.iter().find(|error| error.is_error()).and_then(Diagnostic::line);
            (std::cmp::Reverse(first), errors.len())
        };
        let mut errors = failures.into_iter().min_by_key(distance).unwrap_or_default();
        if let Some(error) = errors.iter_mut().find(|error| error.is_error()) {
            error.0.notes.push(format!("a header in `{}` is compiled on its own", self.setting));
        }
        Err(errors)
    }
}
