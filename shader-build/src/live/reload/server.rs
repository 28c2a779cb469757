//! The reloader's thread: finds the groups that a save has changed, and compiles them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::catalog::Catalog;
use super::judge::judge;
use super::listing::ShaderFiles;
use super::mailbox::Mailbox;
use super::report::{Mail, Problem, Reloaded, Request, RequestedSource, Verdict};
use super::requests::RequestCompiler;
use crate::driver::Session;
use crate::live::seen::Seen;
use crate::live::watch::{Client, Hints, Update, Warmer};
use crate::model::Diagnostic;
use crate::plan::Plan;
use crate::source::{Inputs, Loader};
use crate::support::lock;

pub(super) struct Server<'a> {
    session: &'a Session,
    mailbox: &'a Mailbox,
    catalog: Catalog,
    reflects: bool,
    requests: BTreeMap<u64, Request>,
    states: BTreeMap<Subject, GroupState>,
    /// Who looked at each path, so that a save costs the same however many shaders there are.
    readers: HashMap<OsString, Vec<Subject>>,
    /// Those that are compiled with the next update, whatever has changed.
    due: BTreeSet<Subject>,
    /// The verdicts of this batch so far.
    drafts: BTreeMap<Subject, Verdict>,
    /// Only for a program that reflects, or that has asked for a file.
    files: Option<ShaderFiles>,
    published_files: Option<BTreeSet<String>>,
    /// Whether `files` were looked for since the last publication.
    has_listed: bool,
    warmer: Warmer,
}

/// Shaders that are compiled together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    /// By its place in the catalog.
    Group(usize),
    Request(u64),
}

#[derive(Default)]
struct GroupState {
    seen: Seen,
    /// The modules that were last published, if any were.
    modules: Option<Vec<Arc<Reloaded>>>,
    /// The problem that was last published and still stands, and the sources that had it.
    problem: Option<(Problem, Seen)>,
}

impl<'a> Server<'a> {
    pub fn new(
        catalog: Catalog,
        session: &'a Session,
        mailbox: &'a Mailbox,
        reflects: bool,
    ) -> Self {
        Self {
            session,
            mailbox,
            due: (0..catalog.groups.len()).map(Subject::Group).collect(),
            catalog,
            reflects,
            requests: BTreeMap::new(),
            states: BTreeMap::new(),
            readers: HashMap::new(),
            drafts: BTreeMap::new(),
            files: None,
            published_files: None,
            has_listed: false,
            warmer: Warmer::default(),
        }
    }

    /// Says whether any was forgotten.
    fn take_requests(&mut self) -> bool {
        let mut has_forgotten = false;
        for (number, request) in mem::take(&mut *lock(&self.mailbox.requests)) {
            let subject = Subject::Request(number);
            has_forgotten |= self.states.remove(&subject).is_some();
            self.requests.remove(&number);
            self.drafts.remove(&subject);
            self.due.extend(request.is_some().then_some(subject));
            self.requests.extend(request.map(|request| (number, request)));
        }
        has_forgotten
    }

    /// Says whether the listing has other inputs now.
    fn list_files(&mut self, hints: &Hints) -> bool {
        let is_file = |source: &RequestedSource| matches!(source, RequestedSource::File(_));
        let for_files = self.requests.iter().filter(|(_, it)| it.sources.iter().any(is_file));
        let for_files = Vec::from_iter(for_files.map(|(number, _)| Subject::Request(*number)));
        let is_due = match &self.files {
            Some(files) => files.may_have_changed(hints),
            None => self.reflects || !for_files.is_empty(),
        };
        if !is_due {
            return false;
        }
        let files = ShaderFiles::find(self.session, &self.catalog.roots);
        let has_other_inputs = self.files.as_ref().is_none_or(|old| old.inputs != files.inputs);
        (self.files, self.has_listed) = (Some(files), true);
        self.due.extend(for_files);
        has_other_inputs
    }

    fn add_changed(&mut self, hints: &Hints, loader: &Loader) {
        for path in hints.iter().map(|path| path.as_os_str()) {
            let is_changed = |subject: &&Subject| {
                self.states.get(subject).is_some_and(|it| it.seen.has_changed_at(path, loader))
            };
            self.due.extend(self.readers.get(path).into_iter().flatten().filter(is_changed));
        }
    }

    /// Compiles and judges `subjects`, which are in order, from the files as `plan` has them.
    fn compile(&self, plan: &mut Plan, subjects: &BTreeSet<Subject>) -> Vec<(Verdict, Seen)> {
        let (mut served, mut requests) = (Vec::new(), Vec::new());
        for subject in subjects {
            match subject {
                Subject::Group(at) => served.push(&self.catalog.groups[*at]),
                Subject::Request(number) => requests.push(&self.requests[number]),
            }
        }
        plan.groups = served.iter().map(|it| it.group.clone()).collect();
        let mut headers = Vec::new();
        for header in self.catalog.headers.iter().filter(|_| !self.reflects) {
            if plan.groups.iter().any(|group| group.root == header.group.root) {
                headers.push((plan.groups.len(), header));
                plan.groups.push(header.group.clone());
            }
        }
        let (session, catalog) = (self.session, &self.catalog);
        let groups = session.compile(plan, &|_, _, _| {});
        let results = groups.iter().zip(served).map(|(group, served)| {
            let all = headers.iter().map(|(index, header)| (&groups[*index], *header));
            let included: Vec<_> =
                all.filter(|(now, _)| group.has_constants_of(&now.jobs[0])).collect();
            let jobs = group.jobs.iter().chain(included.iter().flat_map(|(now, _)| &now.jobs));
            (judge(session, &plan.loader, group, served, &included, self.reflects), Seen::by(jobs))
        });
        let compiler = RequestCompiler { session, catalog, files: self.files.as_ref() };
        results.chain(requests.into_iter().map(|request| compiler.compile(request))).collect()
    }

    /// All that is to be watched. It notes who reads what, too.
    fn index_inputs(&mut self) -> Inputs {
        let mut inputs = self.files.as_ref().map(|it| it.inputs.clone()).unwrap_or_default();
        self.readers.clear();
        for (subject, state) in &self.states {
            state.seen.add_to(&mut inputs);
            for path in state.seen.paths() {
                self.readers.entry(path.clone()).or_default().push(*subject);
            }
        }
        inputs
    }

    /// Whether a file that the program was told of has gone, as it does for a moment in some saves.
    fn has_lost_a_file(&self) -> bool {
        let lists =
            self.files.as_ref().zip(self.published_files.as_ref()).filter(|_| self.has_listed);
        lists.is_some_and(|(now, told)| told.iter().any(|label| now.get(label).is_none()))
    }

    /// Records a verdict as published, and says whether it tells the program anything.
    fn record(&mut self, subject: Subject, verdict: &Verdict) -> bool {
        let state = self.states.entry(subject).or_default();
        match verdict {
            Ok(accepted) => {
                let is_same = match (state.modules.replace(accepted.modules.clone()), subject) {
                    (Some(published), _) => published == accepted.modules,
                    (None, Subject::Request(_)) => false,
                    (None, Subject::Group(at)) => {
                        let shaders = self.catalog.groups[at].slots.iter().map(|it| &it.shader);
                        let mut pairs = shaders.zip(&accepted.modules);
                        pairs.all(|(shader, new)| !shader.wants_news && new.is_embedded(shader))
                    }
                };
                state.problem.take().is_some() || !is_same
            }
            // An edit that leaves an error as it was is answered too, or it would seem to be missed.
            Err(problem) => {
                let standing = Some((problem.clone(), state.seen.clone()));
                mem::replace(&mut state.problem, standing) != state.problem
            }
        }
    }
}

impl Client for Server<'_> {
    fn update(&mut self, hints: &Hints) -> Update {
        let mut plan = Plan::default();
        let mut has_other_paths = self.take_requests() | self.list_files(hints);
        self.add_changed(hints, &plan.loader);
        let due = mem::take(&mut self.due);

        // A bug of ours that some half-typed shader reaches must not end the watching.
        let results = panic::catch_unwind(AssertUnwindSafe(|| self.compile(&mut plan, &due)));
        let results = results.unwrap_or_else(|_| {
            let error = Diagnostic::error("shader-build panicked, which is a bug in it");
            let failed = |subject: &Subject| {
                let seen = self.states.get(subject).map(|it| it.seen.in_doubt());
                (Err(Problem::Errors(error.clone().into())), seen.unwrap_or_default())
            };
            due.iter().map(failed).collect()
        });
        for (subject, (verdict, seen)) in due.into_iter().zip(results) {
            let state = self.states.entry(subject).or_default();
            has_other_paths |= !state.seen.has_paths_of(&seen);
            state.seen = seen;
            self.drafts.insert(subject, verdict);
        }
        self.warmer.note(self.session, &plan);
        Update {
            inputs: has_other_paths.then(|| self.index_inputs()),
            doubtful: self.drafts.values().any(Result::is_err) || self.has_lost_a_file(),
        }
    }

    fn publish(&mut self, mut notices: Vec<String>) {
        notices.append(&mut self.catalog.notices);
        let mut mail = Mail { notices, ..Mail::default() };
        for (subject, verdict) in mem::take(&mut self.drafts) {
            if !self.record(subject, &verdict) {
                continue;
            }
            match subject {
                Subject::Group(at) => {
                    let shaders = self.catalog.groups[at].slots.iter().map(|it| it.shader.index);
                    mail.groups.insert(shaders.collect(), verdict.into())
                }
                Subject::Request(number) => mail.requests.insert(number, verdict.into()),
            };
        }
        if mem::take(&mut self.has_listed) && self.reflects {
            // A manifest that is being edited takes no file away.
            let labels =
                self.files.as_ref().filter(|it| it.errors.is_empty()).map(ShaderFiles::labels);
            if labels.is_some() && labels != self.published_files {
                (mail.files, self.published_files) = (labels.clone(), labels);
            }
        }
        if !mail.is_empty() {
            self.mailbox.deliver(mail);
        }
    }

    fn idle(&mut self) -> bool {
        self.warmer.step(self.session)
    }
}
