//! Makes the diagnostics of many jobs fit to show: each once, with paths that an editor can open.

use std::collections::HashMap;

use super::{Run, Task};
use crate::Diagnostic;
use crate::plan::describe_variant;

impl Run<'_> {
    /// The errors and warnings of a group's jobs. One that several jobs of a file share comes once.
    pub(super) fn compile_diagnostics(&self, group: usize) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for tasks in self.tasks(group).chunk_by(|a, b| std::ptr::eq(a.unit, b.unit)) {
            let mut distinct: Vec<(&Diagnostic, Vec<&Task>)> = Vec::new();
            for task in tasks {
                let diagnostics = match &task.result {
                    Some(Ok(compiled)) => &compiled.warnings[..],
                    Some(Err(errors)) => errors,
                    None => &[],
                };
                for diagnostic in diagnostics {
                    match distinct.iter_mut().find(|(known, _)| *known == diagnostic) {
                        Some((_, sharers)) => sharers.push(task),
                        None => distinct.push((diagnostic, vec![task])),
                    }
                }
            }
            all.extend(
                distinct
                    .into_iter()
                    .map(|(diagnostic, sharers)| name_jobs(diagnostic.clone(), &sharers, tasks)),
            );
        }
        all
    }

    /// Finds the place of a diagnostic from linking or code generation, which knows only its unit.
    pub(super) fn locate(&self, group: usize, mut diagnostic: Diagnostic) -> Diagnostic {
        let file = diagnostic.0.file.clone();
        let is_named = |task: &&Task| {
            file.as_ref().is_none_or(|file| *file == task.unit.name || *file == task.unit.label)
        };
        match self.tasks(group).iter().find(is_named).and_then(|task| task.includes.as_ref()) {
            Some(includes) => {
                diagnostic.0.file = None;
                includes.locate(diagnostic)
            }
            None => diagnostic,
        }
    }

    /// Replaces the names of sources with their paths.
    pub(crate) fn with_paths(&self, group: usize, mut diagnostic: Diagnostic) -> Diagnostic {
        for file in diagnostic.0.files_mut() {
            if let Some(source) =
                self.tasks(group).iter().flat_map(Task::sources).find(|source| source.name == *file)
            {
                *file = source.path.to_string_lossy().into();
            }
        }
        diagnostic
    }
}

fn name_jobs(diagnostic: Diagnostic, sharers: &[&Task], all: &[Task]) -> Diagnostic {
    let first = sharers[0].job;
    let of_entry = all.iter().filter(|task| task.job.entry == first.entry).count();
    let has_one_entry = sharers.iter().all(|task| task.job.entry == first.entry);
    let mut notes = Vec::new();
    if has_one_entry && of_entry < all.len() {
        notes.push(format!("in the entry point `{}`", first.entry_name()));
    }
    if !first.variant.is_empty() {
        let variant = describe_variant(&first.variant);
        notes.push(match sharers.len() - 1 {
            others if others + 1 >= if has_one_entry { of_entry } else { all.len() } => {
                "in every variant".to_owned()
            }
            0 => format!("in the variant {variant}"),
            others => format!("in the variant {variant}, and {others} more"),
        });
    }
    notes.into_iter().fold(diagnostic, Diagnostic::with_note)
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
            details.notes.clone(),
        );
        let index = *seen.entry(identity).or_insert(distinct.len());
        match distinct.get_mut(index) {
            Some((first, others)) => {
                *others += usize::from(first.0.included_from != details.included_from)
            }
            None => distinct.push((diagnostic, 0)),
        }
    }
    let note = |(diagnostic, others): (Diagnostic, usize)| match others {
        0 => diagnostic,
        1 => diagnostic.with_note("the same goes for 1 more shader"),
        _ => diagnostic.with_note(format!("the same goes for {others} more shaders")),
    };
    distinct.into_iter().map(note).collect()
}
