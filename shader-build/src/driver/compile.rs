//! The second stage: gives each job its result, from a vendored file, the cache or a compiler.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::session::Progress;
use super::state::{CompiledGroup, CompiledJob, GroupAt, JobAt, LookedUp, Success};
use super::{Origin, Session, schedule};
use crate::compile::Compilers;
use crate::model::{Compiled, Diagnostic};
use crate::plan::{Job, UnitKind};
use crate::source::Includes;
use crate::store::entries;

/// Makes the result of a job that no store has.
pub(super) type RunJob =
    fn(&Compilers, UnitKind, &Job, &mut Includes) -> Result<Compiled, Vec<Diagnostic>>;

pub(super) fn groups<'a>(
    session: &Session,
    mut groups: Vec<GroupAt<'a, LookedUp>>,
    run_job: RunJob,
    progress: Progress,
) -> Vec<CompiledGroup<'a>> {
    #[cfg(feature = "command")]
    super::team::pull_jobs(session, &mut groups);
    let counts: Vec<_> = groups.iter().map(|group| group.jobs.len()).collect();
    let (mut queue, mut total) = (Vec::new(), 0);
    for at in groups.iter_mut().flat_map(|group| group.jobs.drain(..)) {
        let is_cached = at.state.key().is_some_and(|key| session.store().contains(&key));
        let is_missing = matches!(at.state, LookedUp::Keyed { .. }) && !is_cached;
        let shader = at.reads.sources().first().filter(|_| is_missing);
        let table = shader.and_then(|it| session.compilers.symbol_table(at.job, &it.content));
        total += usize::from(is_missing);
        queue.push((table, (at, is_missing)));
    }
    let done = AtomicUsize::new(0);
    let jobs = schedule::run(queue, &session.parallelism, &|(job, is_missing)| {
        let job = finish(session, job, run_job);
        if is_missing {
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, &job.unit.output);
        }
        job
    });
    let mut jobs = jobs.into_iter();
    let regroup = |(GroupAt { index, group, compilers, .. }, count)| {
        let jobs = jobs.by_ref().take(count).collect();
        GroupAt { index, group, compilers, jobs }
    };
    let groups: Vec<_> = groups.into_iter().zip(counts).map(regroup).collect();
    #[cfg(feature = "command")]
    super::team::push_jobs(session, &groups);
    groups
}

fn finish<'a>(session: &Session, at: JobAt<'a, LookedUp>, run_job: RunJob) -> CompiledJob<'a> {
    let (store, JobAt { unit, job, mut reads, state }) = (session.store(), at);

    let result = match state {
        LookedUp::Failed(error) => Err(vec![error]),
        LookedUp::Vendored(result) => match (result.key, result.open(unit.kind)) {
            (key, Ok(compiled)) => Ok((compiled, key, Origin::Vendored)),
            (_, Err(error)) => Err(vec![error.in_file(&unit.name)]),
        },
        LookedUp::Keyed { shader_key, job_key } => {
            let includes = reads.includes.as_mut().expect("a job with a key has its source");
            if let Some((key, (compiled, lines))) =
                job_key.and_then(|key| Some((key, entries::decode(&store.get(&key)?)?)))
            {
                includes.parents = lines;
                Ok((compiled, key, Origin::Cache))
            } else {
                *includes = includes.restart();
                run_job(&session.compilers, unit.kind, job, includes).map(|compiled| {
                    let key = entries::save(store, &shader_key, includes, &compiled);
                    (compiled, key, Origin::Compiled)
                })
            }
        }
    };
    let state = result.map(|(compiled, key, origin)| Success { compiled, key, origin });
    JobAt { unit, job, reads, state }
}
