//! Runs a plan. The build script, the macro, the reloader and the command all come through here.
//!
//! Two things are cached: each job's SPIR-V, and each group's linked modules and Rust. The key of a
//! group follows from the keys of its jobs, so a warm build reads one entry for each group and
//! parses nothing.

mod built;
mod entries;
mod history;
mod present;
mod product;
mod recipe;
mod run;
mod schedule;
mod task;

pub use built::{Built, JobReport, Module, Origin};
#[cfg(feature = "fuzzing")]
pub(crate) use entries::decode_all;
#[cfg(any(feature = "command", feature = "watch"))]
pub(crate) use present::without_repeats;
pub(crate) use recipe::Recipe;
pub(crate) use run::Run;
pub use schedule::Parallelism;
pub(crate) use task::Task;

use crate::Diagnostic;
use crate::cache::Cache;
use crate::codegen::Form;
use crate::compiler::Compilers;
use crate::model::Reflection;
use crate::plan::Plan;
use crate::source::Libraries;

/// Is told of each compile that ends: how many have, of how many, and which.
pub type Progress<'a> = &'a (dyn Fn(usize, usize, &str) + Sync);

/// What outlives one build: the cache, warm workers and what is known of installed tools.
pub struct Session {
    pub(crate) cache: Cache,
    pub(crate) compilers: Compilers,
    pub(crate) libraries: Libraries,
    parallelism: Parallelism,
}

impl Session {
    /// `front_end` is the crate that the user depends on, for errors about its features.
    pub fn new(front_end: &'static str, cache: Cache, parallelism: Parallelism) -> Self {
        let compilers = Compilers::new(cache.workers_folder(), front_end);
        Self { cache, compilers, libraries: Libraries::default(), parallelism }
    }

    /// Lets Cargo resolve and download dependencies, to find the libraries among them.
    pub fn resolving_dependencies(mut self) -> Self {
        self.libraries.resolves = true;
        self
    }

    /// Builds all that can be built, and gathers the errors of the rest.
    pub fn build(&self, plan: &Plan, form: Form, progress: Progress) -> Built {
        let mut run = Run::new(self, plan);
        let cached = |group| product::cached(&run, group, form);
        let mut products = schedule::map(plan.groups.len(), &self.parallelism, &cached);
        run.compile(&|group| products[group].is_none(), progress);

        let missing = products.iter_mut().enumerate().filter(|(_, product)| product.is_none());
        let make = |(group, product): (usize, &mut Option<_>)| {
            *product = Some(product::make(&run, group, form));
        };
        schedule::run(missing.map(|item| (None, item)).collect(), &self.parallelism, &make);
        let mut built = Built::gather(&run, products.into_iter().flatten(), form);
        // A macro call is one of many in its package, and nobody can ask it why it compiled.
        if form == Form::File {
            history::explain_and_record(&run, &mut built.jobs);
        }
        built
    }

    /// The interface of each wanted job, with the job's description.
    pub fn reflect(&self, plan: &Plan) -> (Vec<(String, Reflection)>, Vec<Diagnostic>) {
        let mut run = Run::new(self, plan);
        run.compile(&|_| true, &|_, _, _| {});
        let (mut reflections, mut diagnostics) = (Vec::new(), plan.diagnostics.clone());
        for group in (0..plan.groups.len()).filter(|group| run.is_wanted(*group)) {
            let (linked, found) = run.link(group);
            diagnostics
                .extend(found.into_iter().map(|diagnostic| run.with_paths(group, diagnostic)));
            let members =
                run.tasks(group).iter().zip(linked.into_iter().flat_map(|linked| linked.members));
            let wanted = members.filter(|(task, _)| task.unit.wanted && !task.unit.is_constants);
            reflections.extend(
                wanted.map(|(task, member)| (task.unit.describe(task.job), member.reflection)),
            );
        }
        (reflections, present::without_repeats(diagnostics))
    }
}
