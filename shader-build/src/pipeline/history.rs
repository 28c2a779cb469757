//! Remembers what the last build of a folder compiled from, to say why the next one missed the cache.

use std::collections::HashMap;

use shader_worker::wire::{Reader, Writer};

use super::{JobReport, Origin, Run, Task};
use crate::cache::KeyBuilder;

/// Something that a job depends on, and a digest of it.
type Fact = (String, Vec<u8>);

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
    let entry = cache.get(&key).unwrap_or_default();
    let mut earlier: HashMap<String, &[u8]> = Reader(&entry)
        .list(|fields| Some((fields.text()?, fields.bytes()?)))
        .into_iter()
        .flatten()
        .collect();

    let mut records = Vec::new();
    for job in jobs.iter_mut().filter(|job| matches!(job.origin, Origin::Cache | Origin::Compiled))
    {
        let facts = facts(&run.all_tasks()[job.task]);
        let before = earlier.remove(&job.name);
        if job.origin == Origin::Compiled {
            job.reason = Some(match before.and_then(decode) {
                _ if cache.folder().is_none() => "there is no cache".to_owned(),
                Some(before) => difference(&before, &facts),
                None => "it was not built here before".to_owned(),
            });
        }
        records.push((job.name.clone(), encode(&facts)));
    }
    // A job that failed now is compared with its last success.
    let kept =
        jobs.iter().filter_map(|job| Some((job.name.clone(), earlier.get(&job.name)?.to_vec())));
    let records: Vec<_> = records.into_iter().chain(kept).collect();
    let mut out = Writer::default();
    out.number(records.len() as u32);
    for (name, facts) in records {
        out.bytes(name).bytes(facts);
    }
    cache.put(&key, out.0);
}

fn facts(task: &Task) -> Vec<Fact> {
    let job = task.job;
    let settings =
        KeyBuilder::new("settings").add(&(job.stage, &job.variant_words, &job.options)).key();
    let mut facts = vec![
        (SETTINGS.to_owned(), settings.as_bytes()[..8].to_vec()),
        (COMPILER.to_owned(), task.compiler.clone().into()),
    ];
    facts.extend(
        task.sources()
            .iter()
            .map(|source| (source.name.clone(), source.content.hash.as_bytes()[..8].to_vec())),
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

fn encode(facts: &[Fact]) -> Vec<u8> {
    let mut out = Writer::default();
    out.number(facts.len() as u32);
    for (name, digest) in facts {
        out.bytes(name).bytes(digest);
    }
    out.0
}

fn decode(record: &[u8]) -> Option<Vec<Fact>> {
    Reader(record).list(|fields| Some((fields.text()?, fields.bytes()?.to_vec())))
}
