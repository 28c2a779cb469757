//! The jobs of one plan, taken as far as linked modules.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Progress, Session, Task, schedule};
use crate::Diagnostic;
use crate::link::{self, Linked, Member};
use crate::plan::Plan;
use crate::source::Inputs;
use crate::vendor::Vendored;

pub(crate) struct Run<'a> {
    pub session: &'a Session,
    pub plan: &'a Plan,
    tasks: Vec<Task<'a>>,
    /// The tasks of each group.
    ranges: Vec<Range<usize>>,
    /// The tasks of headers whose constants are wanted.
    constants: Vec<usize>,
}

/// A group whose stages agree.
pub(crate) struct LinkedGroup {
    /// One for each task.
    pub members: Vec<Member>,
    pub pipelines: Vec<Linked>,
}

impl<'a> Run<'a> {
    /// Reads every source and looks up every job.
    pub fn new(session: &'a Session, plan: &'a Plan) -> Self {
        let mut units = Vec::new();
        for group in &plan.groups {
            units.extend(group.units.iter().map(|unit| (group, unit)));
        }
        let look_up = |index: usize| -> Vec<Task> {
            let (group, unit) = units[index];
            let vendored = Vendored::open(&group.root, unit).filter(|_| !plan.ignores_vendored);
            let task =
                |job| Task::look_up(session, &plan.loader, group, unit, job, vendored.as_ref());
            unit.jobs.iter().map(task).collect()
        };
        let mut found = schedule::map(units.len(), &session.parallelism, &look_up).into_iter();
        let (mut tasks, mut ranges) = (Vec::new(), Vec::new());
        for group in &plan.groups {
            let first = tasks.len();
            for mut of_unit in found.by_ref().take(group.units.len()) {
                tasks.append(&mut of_unit);
            }
            ranges.push(first..tasks.len());
        }
        let constants = (0..tasks.len()).filter(|task| tasks[*task].unit.is_constants).collect();
        Self { session, plan, tasks, ranges, constants }
    }

    /// Gives a result to every task of the `needed` groups, compiling only what is stored nowhere.
    pub fn compile(&mut self, needed: &dyn Fn(usize) -> bool, progress: Progress) {
        let session = self.session;
        let mut is_needed = vec![false; self.tasks.len()];
        for (_, range) in self.ranges.iter().enumerate().filter(|(group, _)| needed(*group)) {
            is_needed[range.clone()].fill(true);
        }
        // The recipe of any group may need them.
        if is_needed.contains(&true) {
            self.constants.iter().for_each(|task| is_needed[*task] = true);
        }
        let mut queue = Vec::new();
        for (task, _) in self.tasks.iter_mut().zip(is_needed).filter(|(_, is_needed)| *is_needed) {
            task.load(session);
            if task.result.is_none() {
                queue.push((task.symbol_table(), task));
            }
        }
        let (done, total) = (AtomicUsize::new(0), queue.len());
        schedule::run(queue, &session.parallelism, &|task| {
            task.compile(session);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, &task.unit.output);
        });
    }

    pub fn tasks(&self, group: usize) -> &[Task<'a>] {
        &self.tasks[self.ranges[group].clone()]
    }

    pub fn all_tasks(&self) -> &[Task<'a>] {
        &self.tasks
    }

    pub fn is_wanted(&self, group: usize) -> bool {
        self.plan.groups[group].units.iter().any(|unit| unit.wanted)
    }

    /// The constants headers that a group includes, with their keys.
    pub fn constants_of(&self, group: usize) -> impl Iterator<Item = &Task<'a>> {
        self.constants.iter().map(|task| &self.tasks[*task]).filter(move |header| {
            let path = header.sources().first().map(|source| &source.path);
            self.tasks(group)
                .iter()
                .flat_map(|task| task.sources().iter().skip(1))
                .any(|source| Some(&source.path) == path)
        })
    }

    /// Links a group that has been compiled. The diagnostics name sources by their names.
    pub fn link(&self, group: usize) -> (Option<LinkedGroup>, Vec<Diagnostic>) {
        let mut diagnostics = self.compile_diagnostics(group);
        let member = |task: &Task| {
            let compiled = task.compiled()?;
            Some(Member {
                file: task.unit.name.clone(),
                entry: task.job.entry.clone(),
                variant: task.job.variant.clone(),
                words: compiled.shipped.as_ref().unwrap_or(&compiled.reflected).clone(),
                reflection: compiled.reflection.clone(),
                automatic: compiled.automatic.clone(),
                target: task.job.options.target,
            })
        };
        let Some(mut members) = self.tasks(group).iter().map(member).collect::<Option<Vec<_>>>()
        else {
            return (None, diagnostics);
        };
        let planned = self.plan.groups[group].pipelines.iter();
        let pipelines: Vec<_> = planned
            .map(|pipeline| link::Pipeline {
                name: pipeline.name.clone(),
                stages: pipeline.stages.clone(),
            })
            .collect();
        match link::link(&mut members, &pipelines) {
            Ok(pipelines) => (Some(LinkedGroup { members, pipelines }), diagnostics),
            Err(errors) => {
                diagnostics.extend(errors.into_iter().map(|error| self.locate(group, error)));
                (None, diagnostics)
            }
        }
    }

    /// What a group's result depends on, whether or not it failed.
    pub fn add_inputs(&self, group: usize, inputs: &mut Inputs) {
        self.tasks(group).iter().for_each(|task| task.add_inputs_to(inputs));
    }
}
