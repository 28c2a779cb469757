//! Hands results from the thread to the program.
//!
//! It holds the latest state of each group and not a queue, so a program that is paused or does not
//! poll costs no memory, and later sees no module that is already out of date.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, TryLockError};

use super::judge::{Accepted, Verdict};
use super::{Embedded, Problem, Reloaded, Report, Waker};
use crate::driver::without_repeats;
use crate::model::Diagnostic;
use crate::support::lock;

pub(super) struct Mailbox {
    mail: Mutex<Mail>,
    waker: Mutex<Option<Waker>>,
}

thread_local! {
    static IS_WAKING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is one of ours, and inside the program's waker.
pub(super) fn is_waking() -> bool {
    IS_WAKING.get()
}

#[derive(Default)]
struct Mail {
    /// By the group's shaders.
    groups: BTreeMap<Vec<usize>, GroupMail>,
    notices: Vec<String>,
}

#[derive(Default)]
struct GroupMail {
    last_good: Option<Accepted>,
    /// What has gone wrong since.
    problem: Option<Problem>,
}

/// The program's side: what it has been told so far.
pub(super) struct Recipient {
    embedded: Vec<Embedded>,
    reloaded: Vec<Option<Arc<Reloaded>>>,
    withheld: HashSet<usize>,
}

impl Mailbox {
    pub fn new(waker: Option<Waker>) -> Self {
        Self { mail: Mutex::default(), waker: Mutex::new(waker) }
    }

    /// Posts, and wakes the program.
    pub fn deliver(&self, verdicts: Vec<(Vec<usize>, Verdict)>, notices: Vec<String>) {
        self.post(verdicts, notices);
        IS_WAKING.set(true);
        lock(&self.waker).iter().for_each(|wake| wake());
        IS_WAKING.set(false);
    }

    pub fn post(&self, verdicts: Vec<(Vec<usize>, Verdict)>, notices: Vec<String>) {
        let mut mail = lock(&self.mail);
        mail.notices.extend(notices);
        for (shaders, verdict) in verdicts {
            let state = mail.groups.entry(shaders).or_default();
            match verdict {
                Ok(accepted) => *state = GroupMail { last_good: Some(accepted), problem: None },
                Err(problem) => state.problem = Some(problem),
            }
        }
    }
}

impl Recipient {
    pub fn new(shaders: &[Embedded]) -> Self {
        let embedded = shaders.to_vec();
        Self { embedded, reloaded: vec![None; shaders.len()], withheld: HashSet::new() }
    }

    pub fn take(&mut self, mailbox: &Mailbox) -> Vec<Report> {
        let mail = match mailbox.mail.try_lock() {
            Ok(mut mail) => std::mem::take(&mut *mail),
            Err(TryLockError::Poisoned(mail)) => std::mem::take(&mut *mail.into_inner()),
            // The waker is called when the thread lets go.
            Err(TryLockError::WouldBlock) => return Vec::new(),
        };
        let (mut modules, mut warnings, mut recovered) = (Vec::new(), Vec::new(), Vec::new());
        let mut problems = Vec::new();
        for (shaders, state) in mail.groups {
            let first = modules.len();
            if let Some(accepted) = state.last_good {
                let offered = shaders.iter().copied().zip(accepted.modules);
                modules.extend(offered.filter(|(shader, code)| self.swap(*shader, code)));
                warnings.extend(accepted.warnings.into_iter().filter(|_| modules.len() > first));
            }
            if let Some(problem) = state.problem {
                self.withheld.extend(&shaders);
                merge(&mut problems, shaders, problem);
            } else {
                let is_unchanged =
                    |shader: &usize| modules[first..].iter().all(|it| it.0 != *shader);
                let mended = shaders.into_iter().filter(|shader| self.withheld.remove(shader));
                recovered.extend(mended.filter(is_unchanged));
            }
        }

        let mut reports: Vec<_> = mail.notices.into_iter().map(Report::Notice).collect();
        if !modules.is_empty() {
            reports.push(Report::Reloaded(modules, without_repeats(warnings)));
        }
        if !recovered.is_empty() {
            reports.push(Report::Recovered(recovered));
        }
        reports.extend(problems.into_iter().map(|(shaders, problem)| match problem {
            Problem::Errors(all) => {
                Report::Withheld(shaders, Problem::Errors(without_repeats(all)))
            }
            changes => Report::Withheld(shaders, changes),
        }));
        reports
    }

    /// Says whether `code` is new.
    fn swap(&mut self, shader: usize, code: &Arc<Reloaded>) -> bool {
        let Embedded { words, translations, .. } = &self.embedded[shader];
        let is_new = match &self.reloaded[shader] {
            Some(served) => served != code,
            None => !code.is_embedded(words, translations),
        };
        if is_new {
            self.reloaded[shader] = Some(Arc::clone(code));
        }
        is_new
    }
}

/// A fault in a header is one report, however many groups include it.
fn merge(problems: &mut Vec<(Vec<usize>, Problem)>, shaders: Vec<usize>, problem: Problem) {
    fn first_error(all: &[Diagnostic]) -> Option<impl PartialEq> {
        let error = all.iter().find(|diagnostic| diagnostic.is_error())?;
        Some((error.file(), error.line(), error.message()))
    }
    for (sharers, known) in problems.iter_mut() {
        match (known, &problem) {
            (Problem::Errors(known), Problem::Errors(new))
                if first_error(known) == first_error(new) =>
            {
                known.extend_from_slice(new);
            }
            (Problem::Changes(known), Problem::Changes(new)) if known == new => {}
            _ => continue,
        }
        return sharers.extend(shaders);
    }
    problems.push((shaders, problem));
}
