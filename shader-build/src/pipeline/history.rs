//! Remembers what the last build of a folder compiled from, to say why the next one missed the cache.

use std::collections::HashMap;

use super::{JobReport, Origin, Run, Task, entries};
use crate::cache::{KeyBuilder, shorten};

/// Something that a job depends on, and a digest of it.
type Fact = (String, u64);

/// The facts of each job, by its name.
type Records = Vec<(String, Vec<Fact>)>;

const SETTINGS: &str = "its settings";
const COMPILER: &str = "the compiler";

pub(super) fn explain_and_record(run: &Run, jobs: &mut [JobReport]) {
    let Some(group) = run.plan.groups.first() else { return };
    let cache = &run.session.cache;
    let key = KeyBuilder::new("history").add(group.root.as_os_str()).key();
    // A build that loaded no job is much like the last one, and must stay quick.
    if run.all_tasks().iter().all(|task| task.result.is_none()) && cache.contains(&key) {
        return;
    }
    let earlier: Records = entries::load(cache, &key).unwrap_or_default();
    let mut earlier: HashMap<_, _> = earlier.into_iter().collect();

    let mut records = Records::new();
    for job in jobs.iter_mut().filter(|job| matches!(job.origin, Origin::Cache | Origin::Compiled))
    {
        let facts = facts(&run.all_tasks()[job.task]);
        let before = earlier.remove(&job.name);
        if job.origin == Origin::Compiled {
            job.reason = Some(match before {
                _ if cache.folder().is_none() => "there is no cache".to_owned(),
                Some(before) => difference(&before, &facts),
                None => "it was not built here before".to_owned(),
            });
        }
        records.push((job.name.clone(), facts));
    }
    // A job that failed now is compared with its last success.
    records.extend(jobs.iter().filter_map(|job| earlier.remove_entry(&job.name)));
    entries::store(cache, &key, &records);
}

fn facts(task: &Task) -> Vec<Fact> {
    let job = task.job;
    let settings =
        KeyBuilder::new("settings").add(&(job.stage, &job.variant_words, &job.options)).key();
    let mut facts = vec![
        (SETTINGS.to_owned(), shorten(&settings)),
        (COMPILER.to_owned(), shorten(&blake3::hash(task.compiler.as_bytes()))),
    ];
    facts.extend(
        task.sources().iter().map(|source| (source.name.clone(), shorten(&source.content.hash))),
    );
    facts
}

fn difference(before: &[Fact], now: &[Fact]) -> String {
    let describe = |(name, digest): &Fact| match before.iter().find(|(earlier, _)| earlier == name)
    {
        Some((_, earlier)) => (earlier != digest).then(|| format!("{name} changed")),
        None => Some(format!("it now includes {name}")),
    };
    let gone = before.iter().filter(|(name, _)| now.iter().all(|(other, _)| other != name));
    let changes: Vec<_> = now
        .iter()
        .filter_map(describe)
        .chain(gone.map(|(name, _)| format!("it no longer includes {name}")))
        .collect();
    if changes.is_empty() {
        "its cache entry is gone or damaged".to_owned()
    } else {
        changes.join("; ")
    }
}
