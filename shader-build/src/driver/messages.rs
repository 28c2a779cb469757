//! Makes the diagnostics of many jobs fit to show: each once, with paths that an editor can open.

use std::collections::{BTreeSet, HashMap};

use super::state::{CompiledGroup, CompiledJob, GroupAt};
use crate::compile::backend::glslang::Pool;
use crate::model::Diagnostic;
use crate::plan::describe_variant;

const IN_EVERY_VARIANT: &str = "in every variant";

impl CompiledGroup<'_> {
    /// The errors and warnings of the jobs. One that several jobs of a file share comes once.
    pub(super) fn compile_diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for jobs in self.jobs.chunk_by(|a, b| std::ptr::eq(a.unit, b.unit)) {
            let mut distinct: Vec<(&Diagnostic, Vec<&CompiledJob>)> = Vec::new();
            let (mut indices, mut jobs_by_entry) = (HashMap::new(), HashMap::new());
            for job in jobs {
                *jobs_by_entry.entry(&job.job.entry).or_insert(0) += 1;
                for diagnostic in
                    job.state.as_ref().map_or_else(|errors| errors, |it| &it.compiled.warnings)
                {
                    let index = *indices.entry(diagnostic).or_insert(distinct.len());
                    match distinct.get_mut(index) {
                        Some((_, sharers)) => sharers.push(job),
                        None => distinct.push((diagnostic, vec![job])),
                    }
                }
            }
            all.extend(distinct.into_iter().map(|(diagnostic, sharers)| {
                let of_entry = jobs_by_entry[&sharers[0].job.entry];
                name_jobs(diagnostic.clone(), &sharers, of_entry, jobs.len())
            }));
        }
        all
    }

    /// Finds the place of a diagnostic from linking or code generation, which knows only its unit.
    pub(super) fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let file = diagnostic.0.file.as_ref();
        let is_named = |job: &&CompiledJob| {
            file.is_none_or(|file| *file == job.unit.name || *file == job.unit.label)
        };
        let function = diagnostic.0.clue.as_ref().map(|it| &it.function);
        let mut named = self.jobs.iter().filter(is_named);
        let named = named.clone().find(|it| it.job.entry.as_ref() == function).or(named.next());
        let Some((job, includes)) =
            named.and_then(|it| Some((it.job, it.reads.includes.as_ref()?)))
        else {
            return diagnostic;
        };
        diagnostic.0.file = None;
        self.compilers.locate(job, includes, diagnostic)
    }
}

impl<State> GroupAt<'_, State> {
    /// Replaces the names of sources with their paths.
    pub(crate) fn with_paths(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        // Sources are indexed only as far as is needed, since most diagnostics are about the first.
        let (mut sources, mut paths) = (self.sources(), HashMap::new());
        for file in diagnostics.iter_mut().flat_map(|diagnostic| diagnostic.0.files_mut()) {
            while !paths.contains_key(file.as_str())
                && let Some(source) = sources.next()
            {
                paths.entry(source.name.as_str()).or_insert(&source.path);
            }
            if let Some(path) = paths.get(file.as_str()) {
                *file = path.to_string_lossy().into();
            }
        }
        diagnostics
    }
}

/// The file has `of_file` jobs, and the entry point of the first sharer has `of_entry`.
fn name_jobs(
    mut diagnostic: Diagnostic,
    sharers: &[&CompiledJob],
    of_entry: usize,
    of_file: usize,
) -> Diagnostic {
    if Pool::is_start_failure(&diagnostic) {
        diagnostic.0.file = None;
        return diagnostic;
    }
    let first = sharers[0].job;
    let has_one_entry = sharers.iter().all(|it| it.job.entry == first.entry);
    let mut notes = Vec::new();
    if has_one_entry && of_entry < of_file {
        notes.push(format!("in the entry point `{}`", first.listed_name()));
    }
    if !first.variant.is_empty() {
        let variant = describe_variant(&first.variant);
        notes.push(match sharers.len() - 1 {
            others if others + 1 >= if has_one_entry { of_entry } else { of_file } => {
                IN_EVERY_VARIANT.to_owned()
            }
            0 => format!("in the variant {variant}"),
            others => format!("in the variant {variant}, and {others} more"),
        });
    }
    notes.into_iter().fold(diagnostic, Diagnostic::with_note)
}

/// Has each error of a failed group name its own shader. Those of `shaders` that fail only because a
/// pipeline connects them go with the first error.
pub(super) fn name_failed_shaders(diagnostics: &mut [Diagnostic], shaders: BTreeSet<String>) {
    let mut unnamed = shaders.clone();
    for Diagnostic(error) in diagnostics.iter_mut().filter(|it| it.is_error()) {
        let outermost = error.included_from.last().map(|site| &site.file).or(error.file.as_ref());
        let only = shaders.first().filter(|_| shaders.len() == 1);
        if let Some(shader) = only.or_else(|| shaders.get(outermost?)) {
            unnamed.remove(shader);
            error.failed_shaders.push(shader.clone());
        }
    }
    if let Some(first) = diagnostics.iter_mut().find(|it| it.is_error()) {
        first.0.failed_shaders.extend(unnamed);
    }
}

/// Shows a fault in a header once, however many shaders include it.
pub(crate) fn without_repeats(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut distinct: Vec<(Diagnostic, usize)> = Vec::new();
    let mut seen = HashMap::new();
    for diagnostic in diagnostics {
        let details = &diagnostic.0;
        let identity = (
            details.file.clone(),
            details.line,
            details.column,
            details.message.clone(),
            // A file's constants, and a shader without variants, meet the same fault without this note.
            Vec::from_iter(details.notes.iter().filter(|it| *it != IN_EVERY_VARIANT).cloned()),
        );
        let index = *seen.entry(identity).or_insert(distinct.len());
        match distinct.get_mut(index) {
            Some((first, others)) => {
                *others += usize::from(first.0.included_from != details.included_from);
                first.0.failed_shaders.extend(diagnostic.0.failed_shaders);
            }
            None => distinct.push((diagnostic, 0)),
        }
    }
    for (diagnostic, _) in &mut distinct {
        diagnostic.0.failed_shaders.sort_unstable();
        diagnostic.0.failed_shaders.dedup();
    }
    let note = |(diagnostic, others): (Diagnostic, usize)| match others {
        0 => diagnostic,
        1 => diagnostic.with_note("the same goes for 1 more shader"),
        _ => diagnostic.with_note(format!("the same goes for {others} more shaders")),
    };
    distinct.into_iter().map(note).collect()
}
