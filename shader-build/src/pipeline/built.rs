//! The outcome of a build, and writing it out.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::product::Product;
use super::{Parallelism, Run, Task, present, schedule};
use crate::codegen::{self, Form, Fragment};
use crate::plan::STAGE_HELP;
use crate::source::Inputs;
use crate::{Diagnostic, files};

/// All that a plan gave.
pub struct Built {
    fragments: Vec<Fragment>,
    form: Form,
    parallelism: Parallelism,
    /// The modules of the shaders that were built.
    pub modules: Vec<Module>,
    /// What happened to each job.
    pub jobs: Vec<JobReport>,
    /// The files that the command would write for the shaders that failed.
    pub failed_files: Vec<String>,
    /// Errors and warnings, with paths that an editor can open.
    pub diagnostics: Vec<Diagnostic>,
    /// What the build depends on.
    pub inputs: Inputs,
}

/// One SPIR-V module.
pub struct Module {
    /// The same for equal modules.
    pub id: String,
    /// The file that the command writes it to, below its output folder.
    pub file: String,
    /// Little-endian.
    pub bytes: Vec<u8>,
}

/// Where a job's result came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The cache.
    Cache,
    /// The package's vendored results.
    Vendored,
    /// A compiler.
    Compiled,
    /// It has none.
    Failed,
}

/// What happened to one job.
#[derive(Clone, Debug)]
pub struct JobReport {
    /// Its file, entry point and variant.
    pub name: String,
    /// The file that the command writes it to.
    pub file: String,
    /// Where its result came from.
    pub origin: Origin,
    /// Why it was compiled.
    pub reason: Option<String>,
    /// What tells one build of it from the next.
    #[cfg(feature = "watch")]
    pub state: JobState,
    pub(super) task: usize,
}

/// What a job was built from, and what was said about it.
#[cfg(feature = "watch")]
#[derive(Clone, Debug, PartialEq)]
pub struct JobState {
    /// Its source.
    pub path: std::path::PathBuf,
    /// Its errors and warnings, and those of all that pipelines connect it to.
    pub diagnostics: Vec<Diagnostic>,
    contents: Vec<blake3::Hash>,
}

impl std::fmt::Display for JobReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let word = match self.origin {
            Origin::Cache => "cached",
            Origin::Vendored => "vendored",
            Origin::Compiled => "compiled",
            Origin::Failed => "failed",
        };
        write!(f, "{word} {}", self.name)?;
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

impl Built {
    pub(super) fn gather(run: &Run, products: impl Iterator<Item = Product>, form: Form) -> Self {
        let (fragments, modules, jobs) = Default::default();
        let (diagnostics, inputs) = (run.plan.diagnostics.clone(), run.plan.inputs.clone());
        let failed_files =
            run.plan.refused_outputs.iter().map(|output| format!("{output}.spv")).collect();
        let parallelism = run.session.parallelism.clone();
        let mut built =
            Self { fragments, form, parallelism, modules, jobs, failed_files, diagnostics, inputs };
        let mut index = 0;
        for (group, product) in products.enumerate() {
            run.add_inputs(group, &mut built.inputs);
            let failed = product.modules.is_empty();
            let mut modules = product.modules.into_iter();
            let diagnostics = product.diagnostics.into_iter();
            let diagnostics: Vec<_> = diagnostics.map(|it| run.with_paths(group, it)).collect();
            for task in run.tasks(group) {
                let module = modules.next();
                if task.unit.wanted {
                    let (name, file) = (task.unit.describe(task.job), output_file(task));
                    let module = module.filter(|_| !task.unit.is_constants);
                    built.modules.extend(module.map(|module| Module {
                        id: module.id,
                        file: file.clone(),
                        bytes: module.bytes,
                    }));
                    let origin = if failed { Origin::Failed } else { task.origin };
                    built.failed_files.extend(failed.then(|| file.clone()));
                    built.jobs.push(JobReport {
                        name,
                        file,
                        origin,
                        reason: None,
                        #[cfg(feature = "watch")]
                        state: JobState {
                            path: run.plan.groups[group].root.join(&task.unit.name),
                            diagnostics: diagnostics.clone(),
                            contents: task.sources().iter().map(|it| it.content.hash).collect(),
                        },
                        task: index,
                    });
                    built
                        .diagnostics
                        .extend(task.stale.clone().map(|stale| run.with_paths(group, stale)));
                }
                index += 1;
            }
            built.diagnostics.extend(diagnostics);
            built.fragments.push(product.fragment);
        }
        let is_included = |path: &Path| {
            run.all_tasks().iter().flat_map(Task::sources).any(|source| source.path == path)
        };
        for path in run.plan.stageless.iter().filter(|path| !is_included(path)) {
            let warning = Diagnostic::warning(
                "this file defines `main`, but it has no stage and so is not compiled",
            );
            let note = "if it is a header, give it `stage = \"header\"` in a rule";
            built.diagnostics.push(
                warning.in_file(path.to_string_lossy()).with_note(note).with_help(STAGE_HELP),
            );
        }
        built.diagnostics = present::without_repeats(built.diagnostics);
        built
    }

    /// Whether there is an error among the diagnostics.
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The Rust for all that was built. `embed` gives an expression for a module's bytes.
    pub fn rust(&self, embed: &dyn Fn(&Module) -> String) -> Result<String, Vec<Diagnostic>> {
        let modules: HashMap<&str, &Module> =
            self.modules.iter().rev().map(|module| (module.id.as_str(), module)).collect();
        let fragments: Vec<_> = self.fragments.iter().collect();
        codegen::assemble(&fragments, self.form, &|id| {
            modules.get(id).map(|module| embed(module)).unwrap_or_default()
        })
    }

    /// Writes each module to `folder`, under the name that `file_of` gives it, and then the Rust.
    pub fn write(
        &self,
        folder: &Path,
        rust_file: &str,
        file_of: &dyn Fn(&Module) -> String,
    ) -> Result<(), Vec<Diagnostic>> {
        // Rust resolves the path from the file that holds the call, so the folder can be moved.
        let rust = self.rust(&|module| format!("::core::include_bytes!({:?})", file_of(module)))?;
        let mut seen = HashSet::new();
        let mut wanted: Vec<_> =
            self.modules.iter().map(|module| (file_of(module), module)).collect();
        wanted.retain(|(file, _)| seen.insert(file.clone()));
        let write = |index: usize| {
            let (file, module) = &wanted[index];
            files::write_if_changed(&folder.join(file), &module.bytes)
        };
        for written in schedule::map(wanted.len(), &self.parallelism, &write) {
            written?;
        }
        Ok(files::write_if_changed(&folder.join(rust_file), rust.as_bytes())?)
    }
}

/// `post/bloom.hlsl.ps_main.HDR-true.spv`.
fn output_file(task: &Task) -> String {
    let mut file = task.unit.output.clone();
    let axes = task.job.variant.iter().map(|(axis, value)| format!("{axis}-{value}"));
    for part in task.job.entry.iter().cloned().chain(axes) {
        file = format!("{file}.{part}");
    }
    // File names end at 255 bytes.
    if file.len() > task.unit.output.len() + 120 {
        file = format!("{}.{}", task.unit.output, &blake3::hash(file.as_bytes()).to_hex()[..16]);
    }
    file + ".spv"
}
