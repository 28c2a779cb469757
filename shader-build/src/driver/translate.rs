//! The fourth stage: gives each linked module its translations, from a vendored file, the cache or a
//! translator.

use std::collections::HashSet;

use super::link::{JobTranslations, LinkedGroup, Linking};
use super::state::{CompiledGroup, CompiledJob};
use super::{Session, schedule};
use crate::model::{Choice, Diagnostic, Emit, Translation};
use crate::plan::describe_variant;
use crate::store::vendored::{self, StoredTranslation};
use crate::store::{Key, KeyBuilder};
use crate::target::translate::{self, LinkedEntry};

/// Translates the jobs of the wanted units. A group with an error is no longer linked.
pub(super) fn groups<'a>(
    session: &Session,
    mut groups: Vec<(CompiledGroup<'a>, Linking)>,
) -> Vec<(CompiledGroup<'a>, Linking)> {
    let mut queue = Vec::new();
    for (at, (group, linking)) in groups.iter().enumerate() {
        let wanted = |job: usize| group.jobs[job].unit.wanted;
        let jobs = linking.jobs_to_translate(group, &wanted);
        queue.extend(jobs.map(|(linked, job)| (None, (at, group, linked, job))));
    }
    #[cfg(feature = "command")]
    let shared_keys = Vec::from_iter(queue.iter().filter(|_| session.team().is_some()).flat_map(
        |(_, (_, group, linked, job))| cache_keys(session, &group.jobs[*job], linked, *job),
    ));
    #[cfg(feature = "command")]
    super::team::pull_entries(session, &shared_keys);
    let results = schedule::run(queue, &session.parallelism, &|(at, group, linked, job)| {
        (at, job, of_job(session, &group.jobs[job], linked, job))
    });
    #[cfg(feature = "command")]
    super::team::push_entries(session, &shared_keys);
    let mut results = results.into_iter().peekable();
    for (at, (group, linking)) in groups.iter_mut().enumerate() {
        let own = std::iter::from_fn(|| results.next_if(|result| result.0 == at));
        linking.add_translations(group, own.map(|(_, job, result)| (job, result)).collect());
    }
    groups
}

impl<'a> CompiledGroup<'a> {
    /// Links one group, and translates the jobs whose positions are `wanted`.
    #[cfg(any(test, feature = "command", feature = "watch"))]
    pub fn link_and_translate(
        &self,
        session: &Session,
        headers: &super::shared_sets::SetHeaders<'_, 'a>,
        wanted: &dyn Fn(usize) -> bool,
    ) -> Linking {
        let mut linking = self.link(headers);
        let queue = linking.jobs_to_translate(self, wanted).map(|it| (None, it)).collect();
        let results = schedule::run(queue, &session.parallelism, &|(linked, job)| {
            (job, of_job(session, &self.jobs[job], linked, job))
        });
        linking.add_translations(self, results);
        linking
    }
}

type Translating = Result<JobTranslations, Vec<Diagnostic>>;

impl Linking {
    fn jobs_to_translate(
        &self,
        group: &CompiledGroup,
        wanted: &dyn Fn(usize) -> bool,
    ) -> impl Iterator<Item = (&LinkedGroup, usize)> {
        let emits = |job: &usize| !group.jobs[*job].unit.emit.is_empty() && wanted(*job);
        let jobs = (0..group.jobs.len()).filter(emits);
        jobs.filter_map(|job| Some((self.linked.as_ref()?, job)))
    }

    fn add_translations(&mut self, group: &CompiledGroup, results: Vec<(usize, Translating)>) {
        let mut seen = HashSet::new();
        for (job, result) in results {
            let CompiledJob { unit, job: planned, .. } = &group.jobs[job];
            match (result, &mut self.linked) {
                (Ok(translations), Some(linked)) => linked.translations[job] = translations,
                (Ok(_), None) => {}
                (Err(errors), _) => {
                    self.linked = None;
                    // The variants of a file mostly fail alike.
                    let errors = errors.into_iter().map(|error| error.in_file(&unit.name));
                    for error in errors.filter(|error| seen.insert(error.clone())) {
                        let error = group.locate(error);
                        self.diagnostics.push(match &planned.variant[..] {
                            [] => error,
                            _ => error.with_note(format!(
                                "in the variant {}",
                                describe_variant(&planned.variant)
                            )),
                        });
                    }
                }
            }
        }
    }
}

fn of_job(session: &Session, at: &CompiledJob, linked: &LinkedGroup, job: usize) -> Translating {
    let (mut made, mut errors) = (JobTranslations::default(), Vec::new());
    let Some(compiled) = at.module() else { return Ok(made) };
    for entry in LinkedEntry::all(&linked.modules, &linked.pipelines, job) {
        for &language in &at.unit.emit {
            let input = entry.digest(language, &compiled.reflected);
            let stored = (at.reads.translations.as_ref())
                .map(|all| StoredTranslation::find(all, language, &input, entry.position));
            let result = match stored {
                Some(Ok(translation)) => Ok(translation),
                unusable => {
                    let stale = unusable.and_then(Result::err).map(|cause| vendored::stale(&cause));
                    made.stale = made.stale.or(stale.clone().map(|it| it.in_file(&at.unit.name)));
                    cached_or_new(session, at, &entry, language, &input, stale)
                }
            };
            match result {
                Ok(translation) => {
                    made.all.push(translation);
                    made.inputs.push(input);
                }
                Err(found) => errors.extend(found),
            }
        }
    }
    if errors.is_empty() { Ok(made) } else { Err(errors) }
}

fn cached_or_new(
    session: &Session,
    at: &CompiledJob,
    entry: &LinkedEntry,
    language: Emit,
    input: &blake3::Hash,
    stale: Option<Diagnostic>,
) -> Result<Translation, Vec<Diagnostic>> {
    // Before the cache is asked, so that a warm one hides no missing feature.
    let translator =
        translate::identity(language, session.compilers.shares(at.job)).map_err(|feature| {
            let what = format!("emitting `{}`", language.word());
            vendored::cannot_compile(stale, session.lacks_feature(&what, feature))
        })?;
    let key = cache_key(translator, language, input);
    if let Some(translation) = session.store().load(&key) {
        return Ok(translation);
    }
    let (pool, reflected) =
        (&session.compilers.bundled.pool, at.module().map_or(&[][..], |it| &it.reflected));
    let translation = translate::run(pool, at.job, entry, reflected, language)?;
    session.store().save(&key, &translation);
    Ok(translation)
}

fn cache_key(translator: &str, language: Emit, input: &blake3::Hash) -> Key {
    KeyBuilder::new("translation").add(&(translator, language)).add_hash(input).key()
}

/// The key of each translation of a job that is not vendored.
#[cfg(feature = "command")]
fn cache_keys(session: &Session, at: &CompiledJob, linked: &LinkedGroup, job: usize) -> Vec<Key> {
    let Some(compiled) = at.module().filter(|_| at.reads.translations.is_none()) else {
        return Vec::new();
    };
    let mut keys = Vec::new();
    for entry in LinkedEntry::all(&linked.modules, &linked.pipelines, job) {
        keys.extend(at.unit.emit.iter().filter_map(|&language| {
            let translator =
                translate::identity(language, session.compilers.shares(at.job)).ok()?;
            Some(cache_key(translator, language, &entry.digest(language, &compiled.reflected)))
        }));
    }
    keys
}
