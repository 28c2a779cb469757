//! The reloader's thread: finds the groups that a save has changed, and compiles them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;

use super::catalog::Catalog;
use super::judge::Verdict;
use super::judge::judge;
use super::mailbox::Mailbox;
use super::{Problem, Reloaded};
use crate::driver::{CompiledJob, Session};
use crate::live::watch::{Client, Hints, Update, Warmer};
use crate::model::Diagnostic;
use crate::plan::Plan;
use crate::source::{Inputs, Loader};

pub(super) struct Server<'a> {
    session: &'a Session,
    mailbox: &'a Mailbox,
    catalog: Catalog,
    /// One for each group of the catalog.
    states: Vec<GroupState>,
    /// The verdicts of this batch so far, by group.
    drafts: BTreeMap<usize, Verdict>,
    warmer: Warmer,
}

#[derive(Default)]
struct GroupState {
    /// `None` until the group is first compiled.
    seen: Option<Seen>,
    /// The modules that were last published, if any were.
    modules: Option<Vec<Arc<Reloaded>>>,
    /// The problem that was last published and still stands, and the sources that had it.
    problem: Option<(Problem, Seen)>,
}

/// What a compile found at each path that it looked at. The keys are strings because hashing a
/// `Path` parses it, which is slow unoptimised.
#[derive(Clone, Default, PartialEq)]
struct Seen(HashMap<OsString, PathState>);

#[derive(Clone, Copy, PartialEq)]
enum PathState {
    Nothing,
    Text(blake3::Hash),
    Binary(blake3::Hash),
    /// A file that is no source, like a manifest, or that could not be read.
    Other,
}

impl<'a> Server<'a> {
    pub fn new(catalog: Catalog, session: &'a Session, mailbox: &'a Mailbox) -> Self {
        let states = catalog.groups.iter().map(|_| GroupState::default()).collect();
        let (drafts, warmer) = Default::default();
        Self { session, mailbox, catalog, states, drafts, warmer }
    }

    /// Compiles and judges the groups at `indices`, from the files as `plan` has them.
    fn compile(&self, plan: &mut Plan, indices: &[usize]) -> Vec<(Verdict, Seen)> {
        plan.groups = indices.iter().map(|at| self.catalog.groups[*at].group.clone()).collect();
        let mut headers = Vec::new();
        for header in &self.catalog.headers {
            if plan.groups.iter().any(|group| group.root == header.group.root) {
                headers.push((plan.groups.len(), header));
                plan.groups.push(header.group.clone());
            }
        }
        let groups = self.session.compile(plan, &|_, _, _| {});
        let results = groups.iter().zip(indices).map(|(group, at)| {
            let all = headers.iter().map(|(index, header)| (&groups[*index], *header));
            let included: Vec<_> = all.filter(|(now, _)| group.includes(&now.jobs[0])).collect();
            let jobs = group.jobs.iter().chain(included.iter().flat_map(|(now, _)| &now.jobs));
            let served = &self.catalog.groups[*at];
            (judge(self.session, &plan.loader, group, served, &included), Seen::by(jobs))
        });
        results.collect()
    }

    fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        let all = self.states.iter().flat_map(|state| &state.seen).flat_map(|seen| &seen.0);
        for (path, found) in all {
            let paths =
                if *found == PathState::Nothing { &mut inputs.absent } else { &mut inputs.files };
            paths.insert(path.into());
        }
        inputs
    }

    /// Records a verdict as published, and says whether it tells the program anything.
    fn record(&mut self, group: usize, verdict: &Verdict) -> bool {
        let state = &mut self.states[group];
        match verdict {
            Ok(accepted) => {
                let slots = self.catalog.groups[group].slots.iter();
                let is_same = match state.modules.replace(accepted.modules.clone()) {
                    Some(published) => published == accepted.modules,
                    None => slots
                        .zip(&accepted.modules)
                        .all(|(slot, new)| new.is_embedded(slot.words, &slot.translations)),
                };
                state.problem.take().is_some() || !is_same
            }
            // An edit that leaves an error as it was is answered too, or it would seem to be missed.
            Err(problem) => {
                let standing = Some((problem.clone(), state.seen.clone().unwrap_or_default()));
                std::mem::replace(&mut state.problem, standing) != state.problem
            }
        }
    }
}

impl Client for Server<'_> {
    fn update(&mut self, hints: &Hints) -> Update {
        let mut plan = Plan::default();
        let hints: HashSet<_> = hints.iter().map(|path| path.as_os_str()).collect();
        let is_changed = |at: &usize| {
            self.states[*at].seen.as_ref().is_none_or(|seen| {
                let mut hinted = seen.0.iter().filter(|(path, _)| hints.contains(path.as_os_str()));
                hinted.any(|(path, found)| !found.is_still_at(path.as_ref(), &plan.loader))
            })
        };
        let changed: Vec<usize> = (0..self.states.len()).filter(is_changed).collect();

        // A bug of ours that some half-typed shader reaches must not end the watching.
        let results = panic::catch_unwind(AssertUnwindSafe(|| self.compile(&mut plan, &changed)));
        let results = results.unwrap_or_else(|_| {
            let error = Diagnostic::error("shader-build panicked, which is a bug in it");
            let failed = |at: &usize| {
                let seen = self.states[*at].seen.clone().unwrap_or_default();
                let unknown = seen.0.into_keys().map(|path| (path, PathState::Other));
                (Err(Problem::Errors(error.clone().into())), Seen(unknown.collect()))
            };
            changed.iter().map(failed).collect()
        });
        let mut has_other_paths = false;
        for (at, (verdict, seen)) in changed.iter().zip(results) {
            has_other_paths |=
                !self.states[*at].seen.as_ref().is_some_and(|it| it.has_paths_of(&seen));
            self.states[*at].seen = Some(seen);
            self.drafts.insert(*at, verdict);
        }
        self.warmer.note(self.session, &plan);
        Update {
            inputs: has_other_paths.then(|| self.inputs()),
            doubtful: self.drafts.values().any(Result::is_err),
        }
    }

    fn publish(&mut self, mut notices: Vec<String>) {
        notices.append(&mut self.catalog.notices);
        let mut verdicts = Vec::new();
        for (group, verdict) in std::mem::take(&mut self.drafts) {
            if self.record(group, &verdict) {
                let shaders = self.catalog.groups[group].slots.iter().map(|slot| slot.shader);
                verdicts.push((shaders.collect(), verdict));
            }
        }
        if !(verdicts.is_empty() && notices.is_empty()) {
            self.mailbox.deliver(verdicts, notices);
        }
    }

    fn idle(&mut self) -> bool {
        self.warmer.step(self.session)
    }
}

impl Seen {
    fn by<'a>(jobs: impl Iterator<Item = &'a CompiledJob<'a>>) -> Self {
        let (mut inputs, mut sources) = (Inputs::default(), HashMap::new());
        for job in jobs {
            job.reads.add_inputs_to(&mut inputs);
            sources.extend(job.reads.sources().iter().map(|it| (it.path.as_os_str(), &it.content)));
        }
        let files = inputs.files.into_iter().map(|path| {
            let found = match sources.get(path.as_os_str()) {
                Some(content) if content.binary.is_empty() => PathState::Text(content.hash),
                Some(content) => PathState::Binary(content.hash),
                None => PathState::Other,
            };
            (path, found)
        });
        let absent = inputs.absent.into_iter().map(|path| (path, PathState::Nothing));
        Self(absent.chain(files).map(|(path, found)| (path.into(), found)).collect())
    }

    fn has_paths_of(&self, other: &Self) -> bool {
        let is_alike = |(path, found): (&OsString, &PathState)| {
            other
                .0
                .get(path)
                .is_some_and(|it| (*it == PathState::Nothing) == (*found == PathState::Nothing))
        };
        self.0.len() == other.0.len() && self.0.iter().all(is_alike)
    }
}

impl PathState {
    fn is_still_at(self, path: &Path, loader: &Loader) -> bool {
        let (hash, loaded) = match self {
            Self::Nothing => return !path.exists(),
            Self::Other => return false,
            Self::Text(hash) => (hash, loader.text(path)),
            Self::Binary(hash) => (hash, loader.binary(path)),
        };
        matches!(loaded, Ok(Some(content)) if content.hash == hash)
    }
}
