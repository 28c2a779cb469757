//! Tells planning what a file's text says of its stage and entry points, and whether it compiles.
//!
//! The preprocessor decides. It is asked only where the text leaves a doubt, and its answer is cached.
//! With no compiler, the vendored results say what it answered when they were made.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Session;
use super::stages::declare;
use crate::compile::backend::contract::{is_about_the_code, no_entry_point};
use crate::compile::backend::glslang::Pool;
use crate::compile::entry_marks;
use crate::model::{Diagnostic, Language, Stage};
use crate::plan::{EntryMarks, InspectedFile, Inspector, Job, UnitKind};
use crate::source::{Includes, Inputs, Search};
use crate::store::vendored::{self, Vendored};
use crate::store::{Key, KeyBuilder, entries, shader_key};
use crate::support::text::find_word;

impl Inspector for Session {
    fn certain_marks(
        &self,
        file: &InspectedFile,
        job: &Job,
        inputs: &mut Inputs,
    ) -> Option<EntryMarks> {
        let (language, content) = (job.options.language, &file.source.content);
        let mut macros = job.options.defines.clone();
        macros.extend(file.varying.iter().map(|name| (name.to_string(), String::new())));
        let find = |includes: &mut Includes| entry_marks::if_certain(language, includes, &macros);
        let mut includes = self.includes(file);
        if !content.may_spell("include") && !entry_marks::may_have_marks(language, content) {
            return find(&mut includes);
        }
        // Lexing every header is slow unoptimised, and a warm build must stay quick.
        let mut key = KeyBuilder::new("certain marks");
        let key = key.add(&(&file.unit.name, language, &macros)).add_hash(&content.hash).key();
        let marks = entries::remembered(self.store(), &key, &mut includes, |it| Some(find(it)));
        inputs.extend(&includes.inputs);
        marks.flatten()
    }

    fn marks(
        &self,
        file: &InspectedFile,
        job: &Job,
        inputs: &mut Inputs,
    ) -> Result<EntryMarks, Diagnostic> {
        let mut includes = self.includes(file);
        let compiler = match self.trusts_vendored(file, job, &mut includes) {
            true => Err(Diagnostic::error("the shared glslang is not built yet")),
            false => self.compiler_identity(job, &file.source.content, inputs),
        };
        let result = compiler.map(|compiler| {
            let key = shader_key(&compiler, file.unit, job, &file.source.content);
            let (key, mut errors) = (KeyBuilder::new("marks").add_hash(&key).key(), Vec::new());
            // glslc, too, preprocesses a file of no known stage as a vertex shader.
            let job = Job { stage: job.stage.or(Some(Stage::Vertex)), ..job.clone() };
            let ask = |it: &mut Includes| {
                self.compilers.entry_marks(&job, it).map_err(|found| errors = found).ok()
            };
            self.remembered(&key, &mut includes, ask).ok_or(errors)
        });
        inputs.extend(&includes.inputs);

        let written = || entry_marks::as_written(job.options.language, &file.source.content);
        let mut marks = match result {
            Ok(Ok(marks)) => marks,
            Ok(Err(mut errors)) if errors.first().is_some_and(Pool::is_start_failure) => {
                return Err(errors.remove(0));
            }
            // The job will be preprocessed in the same way, and fail with the same errors.
            Ok(Err(_)) if job.stage.is_some() => written(),
            Ok(Err(errors)) => {
                let error = errors
                    .into_iter()
                    .find(Diagnostic::is_error)
                    .unwrap_or_else(|| Diagnostic::error("the preprocessor failed"));
                let (error, written) = (with_paths(includes.locate(error), &includes), written());
                if written.stage.is_some() || !written.entry_points.is_empty() {
                    return Err(error);
                }
                // A header need not stand on its own.
                EntryMarks { doubt: Some(error), ..written }
            }
            Err(missing) => match Vendored::open(file.root, file.unit) {
                Some(vendored) => vendored_marks(&vendored, job, &mut includes, missing),
                // The jobs will fail for want of the compiler.
                None => EntryMarks { doubt: Some(missing), ..written() },
            },
        };
        marks.stage =
            marks.stage.map(|it| it.map_err(|error| with_paths(includes.locate(error), &includes)));
        // Vendored results have no order, so both ways go by where the file first spells each name.
        let place =
            |name: &str| find_word(&file.source.content.text, name).next().unwrap_or(usize::MAX);
        marks.entry_points.sort_by_cached_key(|(name, _)| (place(name), name.clone()));
        Ok(marks)
    }

    fn compiles(&self, file: &InspectedFile, job: &Job, inputs: &mut Inputs) -> bool {
        let (mut includes, vendored) = (self.includes(file), Vendored::open(file.root, file.unit));
        let is_stored = vendored.as_ref().is_some_and(|it| it.find(job, &mut includes).is_ok());
        let is_spared =
            vendored.is_some() && !self.compilers.shares_all && !self.compilers.is_at_hand(job);
        let compiles = match self
            .compiler_identity(job, &file.source.content, inputs)
            .ok()
            .filter(|_| !is_stored && !is_spared)
        {
            // With no compiler and no vendored results, the job is left to say so.
            None => is_stored || vendored.is_none(),
            Some(compiler) => {
                let key = shader_key(&compiler, file.unit, job, &file.source.content);
                let key = KeyBuilder::new("compiles").add_hash(&key).key();
                let ask =
                    |it: &mut Includes| match declare(&self.compilers, UnitKind::Shader, job, it) {
                        Ok(_) => Some(true),
                        // What a compiler cannot do here and now says nothing of the file.
                        Err(errors) => (errors.iter().any(|it| {
                            is_about_the_code(it) || it.message() == no_entry_point(job).message()
                        }) || self.compilers.compile(job, it).is_ok())
                        .then_some(false),
                    };
                self.remembered(&key, &mut includes, ask).unwrap_or(true)
            }
        };
        inputs.files.insert(file.source.path.clone());
        inputs.extend(&includes.inputs);
        compiles
    }
}

impl Session {
    /// What a compiler answers to `ask`, from the cache or the team's store if either has it.
    fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        includes: &mut Includes,
        ask: impl FnOnce(&mut Includes) -> Option<T>,
    ) -> Option<T> {
        #[cfg(feature = "command")]
        self.team().iter().for_each(|team| team.pull_traced(self.store(), key, includes));
        let answer = entries::remembered(self.store(), key, includes, ask)?;
        #[cfg(feature = "command")]
        self.team().iter().for_each(|team| team.push_traced(self.store(), key, includes));
        Some(answer)
    }

    /// Whether to do as with no compiler, so that the users of a vendored library never wait for the
    /// shared glslang to be built. The command always asks the preprocessor, as does whoever has it.
    fn trusts_vendored(&self, file: &InspectedFile, job: &Job, includes: &mut Includes) -> bool {
        let is_spared = !self.compilers.shares_all && self.compilers.needs_toolchain(job);
        let Some(vendored) = is_spared.then(|| Vendored::open(file.root, file.unit)).flatten()
        else {
            return false;
        };
        let is_header = vendored.has_no_file() && job.stage.is_none();
        (is_header || !matching_entries(&vendored, job, includes).is_empty())
            && !self.compilers.is_at_hand(job)
    }

    fn includes<'a>(&'a self, file: &'a InspectedFile) -> Includes<'a> {
        let libraries = file.has_manifest.then_some(&self.libraries);
        let search = Search::new(file.root, &file.unit.search, libraries);
        Includes::new(file.loader, search, file.source.clone())
    }
}

/// The entry points whose results match. If none does, all that are stored, whose jobs then fail as stale.
fn vendored_marks(
    vendored: &Vendored,
    job: &Job,
    includes: &mut Includes,
    missing: Diagnostic,
) -> EntryMarks {
    let matching = matching_entries(vendored, job, includes);
    let entries = if matching.is_empty() { vendored.entry_points() } else { matching };
    let doubt = entries.is_empty().then(|| {
        Diagnostic::error(format!("it has no vendored result, and {}", missing.message()))
    });
    let plain = entries.iter().find(|(entry, _)| entry.is_none()).map(|(_, stage)| Ok(*stage));
    // In GLSL only the settings name entry points, and the one stage comes from the pragma.
    let stage = plain
        .or(entries.first().filter(|_| job.options.language == Language::Glsl).map(|it| Ok(it.1)));
    let named = entries.into_iter().filter_map(|(entry, stage)| Some((entry?, Some(stage))));
    EntryMarks { stage, entry_points: named.collect(), defines_main: false, doubt }
}

type Entries = BTreeSet<(Option<String>, Stage)>;

fn matching_entries(vendored: &Vendored, job: &Job, includes: &mut Includes) -> Entries {
    let mut stored = vendored.entry_points();
    stored.retain(|(entry, stage)| {
        let job = Job { entry: entry.clone(), stage: Some(*stage), ..job.clone() };
        // The job of a damaged record must fail or be compiled, and not be left out.
        vendored.find(&job, includes).map_or_else(|stale| vendored::is_damage(&stale), |_| true)
    });
    stored
}

fn with_paths(mut diagnostic: Diagnostic, includes: &Includes) -> Diagnostic {
    for file in diagnostic.0.files_mut() {
        if let Some(source) = includes.sources.iter().find(|source| source.name == *file) {
            *file = source.path.to_string_lossy().into();
        }
    }
    diagnostic
}
