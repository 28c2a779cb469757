//! The outcome of a build.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::generate::{FinishedGroup, Generated};
#[cfg(feature = "watch")]
use super::job_report::{GroupDiagnostics, JobState};
use super::messages::{name_failed_shaders, without_repeats};
use super::state::JobAt;
use super::{Effects, JobReport, Origin, Parallelism, Session};
use crate::codegen::{self, Form, Fragment};
use crate::model::{Diagnostic, Emit};
use crate::plan::{Job, Plan, Unit};
use crate::source::Inputs;
use crate::support::text::is_word_character;

/// The modules, Rust and diagnostics that building a plan gave.
pub struct Built {
    pub(super) fragments: Vec<Fragment>,
    pub(super) form: Form,
    pub(super) crates: Vec<String>,
    pub(super) parallelism: Parallelism,
    /// The modules of the shaders that were built.
    pub modules: Vec<OutputModule>,
    /// What happened to each job.
    pub jobs: Vec<JobReport>,
    /// The files that the command would write for the shaders that failed.
    pub failed_files: Vec<String>,
    /// Errors and warnings, with paths that an editor can open.
    pub diagnostics: Vec<Diagnostic>,
    /// What the build depends on.
    pub inputs: Inputs,
    /// What the settings did. Only the warnings for a `Builder` or a macro's arguments are among
    /// `diagnostics`.
    pub effects: Effects,
}

/// One SPIR-V module.
pub struct OutputModule {
    /// The same for equal modules.
    pub id: String,
    /// The file that the command writes it to, below its output folder.
    pub file: String,
    /// Little-endian.
    pub bytes: Vec<u8>,
    /// What `emit` asks for.
    pub translations: Vec<OutputTranslation>,
}

/// One module in another language.
pub struct OutputTranslation {
    /// The file that the command writes it to, below its output folder.
    pub file: String,
    /// Its text.
    pub source: String,
}

impl Built {
    pub(super) fn gather(
        session: &Session,
        plan: &Plan,
        mut groups: Vec<FinishedGroup>,
        reasons: &HashMap<String, String>,
        form: Form,
    ) -> Self {
        if form == Form::File {
            fail_clashing(&mut groups);
        }
        let (fragments, modules, jobs) = Default::default();
        let (diagnostics, inputs) = (plan.diagnostics.clone(), plan.inputs.clone());
        let failed_files =
            plan.refused_outputs.iter().map(|output| format!("{output}.spv")).collect();
        let parallelism = session.parallelism.clone();
        let failed = plan.diagnostics.iter().any(Diagnostic::is_error)
            || groups.iter().any(|(_, generated)| generated.failed());
        let effects = Effects::of(plan, &groups, failed || plan.is_shard);
        let mut built = Self {
            fragments,
            form,
            crates: plan.crates.clone(),
            parallelism,
            modules,
            jobs,
            failed_files,
            diagnostics,
            inputs,
            effects,
        };
        built.diagnostics.extend(built.effects.own_warnings());
        built.diagnostics.extend(session.library_failures(plan));
        let mut stageless: Vec<_> = plan.stageless.iter().collect();
        if !stageless.is_empty() {
            let sources = groups.iter().flat_map(|(group, _)| group.sources());
            let included: HashSet<&Path> = sources.map(|source| source.path.as_ref()).collect();
            stageless.retain(|(path, _)| !included.contains(path.as_path()));
        }
        for (group, generated) in groups {
            let (failed, mut diagnostics) =
                (generated.failed(), group.with_paths(generated.diagnostics));
            #[cfg(feature = "watch")]
            let said = GroupDiagnostics::new(diagnostics.clone());
            let path_of = |unit: &Unit| group.group.root.join(&unit.name);
            let mut modules = generated.modules.into_iter();
            for JobAt { unit, job, reads, state } in &group.jobs {
                reads.add_inputs_to(&mut built.inputs);
                let module = modules.next();
                if !unit.wanted {
                    continue;
                }
                let (name, file) = (unit.describe(job), output_file(unit, job));
                let translation = |(ending, source): (String, String)| OutputTranslation {
                    file: with_ending(&file, &ending),
                    source,
                };
                built.modules.extend(module.map(|it| OutputModule {
                    id: it.id,
                    file: file.clone(),
                    bytes: it.bytes,
                    translations: it.translations.into_iter().map(translation).collect(),
                }));
                built.failed_files.extend(failed.then(|| file.clone()));
                built.jobs.push(JobReport {
                    reason: reasons.get(&name).cloned(),
                    name,
                    path: path_of(unit),
                    file,
                    origin: if failed { Origin::Failed } else { *state },
                    #[cfg(feature = "watch")]
                    state: JobState::new(reads.sources(), said.clone()),
                });
                built.diagnostics.extend(group.with_paths(Vec::from_iter(reads.stale.clone())));
            }
            if failed {
                let paths = group.group.units.iter().map(|it| path_of(it).to_string_lossy().into());
                name_failed_shaders(&mut diagnostics, paths.collect());
            }
            built.diagnostics.extend(diagnostics);
            built.fragments.push(generated.fragment);
        }
        let warnings =
            stageless.into_iter().map(|(path, it)| it.clone().in_file(path.to_string_lossy()));
        built.diagnostics.extend(warnings);
        built.diagnostics = without_repeats(built.diagnostics);
        built
    }

    /// The files of the languages that a shader has failed in, or is not asked for.
    pub(super) fn unwritten_translations(&self) -> impl Iterator<Item = String> {
        let failed = self.failed_files.iter().map(|file| (file, &[][..]));
        let built = self.modules.iter().map(|module| (&module.file, &module.translations[..]));
        failed.chain(built).flat_map(|(file, written)| {
            let all = Emit::all().map(|language| with_ending(file, language.extension()));
            all.filter(|file| written.iter().all(|it| it.file != *file))
        })
    }

    /// Whether there is an error among the diagnostics.
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Groups that would be one Rust module fail, so that all the others can be written.
fn fail_clashing(groups: &mut [FinishedGroup]) {
    let fragments: Vec<_> = groups.iter().map(|(_, generated)| &generated.fragment).collect();
    for (index, error) in codegen::clashes(&fragments) {
        let generated = &mut groups[index].1;
        let mut diagnostics = std::mem::take(&mut generated.diagnostics);
        diagnostics.push(error);
        *generated = Generated { diagnostics, ..Generated::default() };
    }
}

fn with_ending(spirv_file: &str, ending: &str) -> String {
    format!("{}{ending}", spirv_file.strip_suffix("spv").unwrap_or(spirv_file))
}

/// The name of a job's file, such as `post/bloom.hlsl.ps_main.HDR-true.spv`.
fn output_file(unit: &Unit, job: &Job) -> String {
    let mut file = unit.output.clone();
    let axes = job.variant.iter().map(|(axis, value)| format!("{axis}-{value}"));
    let pipeline = unit
        .pipeline
        .as_ref()
        .map(|name| format!("for-{}", name.replace(|it| !is_word_character(it) && it != '-', "_")));
    for part in job.entry.iter().cloned().chain(axes).chain(pipeline) {
        file = format!("{file}.{part}");
    }
    // File names end at 255 bytes.
    if file.len() > unit.output.len() + 120 {
        file = format!("{}.{}", unit.output, &blake3::hash(file.as_bytes()).to_hex()[..16]);
    }
    file + ".spv"
}
