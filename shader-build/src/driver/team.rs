//! Reads from a team's store before a stage runs, and writes to it afterwards. Only the command does.

use std::num::NonZero;
use std::sync::Arc;

use super::state::{CompiledGroup, GroupAt, LookedUp};
use super::{Origin, Parallelism, Session, look_up, schedule};
use crate::plan::Plan;
use crate::store::team::{Remote, TeamCache};
use crate::store::{Key, entries, shader_key};

/// A request mostly waits, so far more run at once than there are cores.
const REQUESTS_AT_ONCE: usize = 32;

impl Session {
    /// Reads through `remote` into the cache, and writes to it if it allows that.
    pub fn with_team(mut self, remote: Arc<dyn Remote>) -> Self {
        self.team = Some(TeamCache::new(remote));
        self
    }

    /// Reads what small plans will need all at once, where building each would wait for its own.
    pub fn read_ahead(&self, plans: &[Plan]) {
        let plans = plans.iter().filter(|_| self.team.is_some());
        pull_jobs(self, &mut Vec::from_iter(plans.flat_map(|plan| look_up::groups(self, plan))));
    }

    /// The team's store, if there is one.
    pub fn team(&self) -> Option<&TeamCache> {
        self.team.as_ref()
    }
}

pub(super) fn pull_jobs(session: &Session, groups: &mut [GroupAt<LookedUp>]) {
    let Some(team) = session.team() else { return };
    let jobs = groups.iter_mut().flat_map(|group| &mut group.jobs);
    for_each(jobs, &|at| {
        if let (LookedUp::Keyed { shader_key, job_key }, Some(includes)) =
            (&mut at.state, &mut at.reads.includes)
        {
            team.pull_traced(session.store(), shader_key, includes);
            *job_key = entries::find_job_key(session.store(), shader_key, includes);
        }
    });
}

pub(super) fn push_jobs(session: &Session, groups: &[CompiledGroup]) {
    let Some(team) = session.team().filter(|team| team.may_write()) else { return };
    let jobs = groups.iter().flat_map(|group| &group.jobs);
    let jobs = jobs.filter(|at| at.state.as_ref().is_ok_and(|it| it.origin != Origin::Vendored));
    for_each(jobs, &|at| {
        let Some(includes) = &at.reads.includes else { return };
        let key = shader_key(&at.reads.compiler, at.unit, at.job, &includes.sources[0].content);
        team.push_traced(session.store(), &key, includes);
    });
}

pub(super) fn pull_entries(session: &Session, keys: &[Key]) {
    session
        .team()
        .iter()
        .for_each(|team| for_each(keys, &|key| _ = team.pull(session.store(), key)));
}

pub(super) fn push_entries(session: &Session, keys: &[Key]) {
    session.team().iter().for_each(|team| for_each(keys, &|key| team.push(session.store(), key)));
}

fn for_each<T: Send>(items: impl IntoIterator<Item = T>, work: &(dyn Fn(T) + Sync)) {
    let items = items.into_iter().map(|item| (None, item)).collect();
    schedule::run(items, &Parallelism::threads(NonZero::new(REQUESTS_AT_ONCE)), work);
}
