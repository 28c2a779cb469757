//! `cargo shader watch`: builds again whenever a file changes, and says what is different.

mod ledger;
mod news;
mod packages;
#[cfg(feature = "serve")]
mod serve;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ledger::{Change, Ledger};
use news::News;
use packages::WatchedPackages;
use shader_build::internal::watch::{Client, Hints, Stopper, Update, Warmer, WatchScope, Watcher};
use shader_build::internal::{Built, Cache, Form, Inputs, JobReport, Plan, Session, remove_file};
use shader_build::{Diagnostic, Severity};

use crate::arguments::{Serving, Shaders};
use crate::console::Console;
use crate::{Failure, build, work};

struct Watch<'a> {
    shaders: &'a Shaders,
    out: Option<&'a Path>,
    json: bool,
    console: &'a Console,
    stopper: Stopper,
    session: Session,
    warmer: Warmer,
    packages: WatchedPackages,
    #[cfg(feature = "serve")]
    server: Option<Arc<serve::Server>>,
    /// The latest builds, each with the folder that it is written to.
    builds: Vec<(Built, Option<PathBuf>)>,
    inputs: Inputs,
    is_ready: bool,
    ledger: Ledger,
    /// The published diagnostics that belong to no shader.
    general: HashSet<Diagnostic>,
    /// The files that we wrote to the output folders.
    written: BTreeSet<PathBuf>,
}

pub fn run(
    shaders: &Shaders,
    out: Option<&Path>,
    json: bool,
    poll: Option<u64>,
    serving: &Serving,
    console: &Arc<Console>,
) -> Result<(), Failure> {
    if serving.serve.is_some() && !cfg!(feature = "serve") {
        return Err(crate::wrong_call(
            "`--serve` needs the `serve` feature: install the command again with it",
        ));
    }
    let (packages, poll) = (WatchedPackages::find(shaders)?, poll.map(Duration::from_millis));
    let roots: BTreeSet<_> = packages.all().map(|package| package.root.clone()).collect();
    let cache = Cache::from_env().folder().map(PathBuf::from);
    let scope = WatchScope { roots: roots.into_iter().collect(), cache };
    let watcher = Watcher::new(scope, poll);
    let mut watch = Watch {
        shaders,
        out,
        json,
        console,
        stopper: watcher.stopper(),
        session: work::session(shaders.flags.jobs, console),
        warmer: Warmer::default(),
        #[cfg(feature = "serve")]
        server: serve::Server::start(serving, &packages.works, (shaders, poll), json, console)?,
        packages,
        builds: Vec::new(),
        inputs: Inputs::default(),
        is_ready: false,
        ledger: Ledger::default(),
        general: HashSet::new(),
        written: BTreeSet::new(),
    };
    watcher.run(&mut watch);
    Ok(())
}

impl Watch<'_> {
    /// Plans from the start, so that new, renamed and deleted shaders are seen. The cache answers
    /// for all that is as it was.
    fn build(&mut self) {
        let profile = self.shaders.flags.profile();
        let progress = |done, total, name: &str| {
            if !self.is_ready {
                self.console.progress(done, total, name);
            }
        };
        self.builds.clear();
        let mut add = |plan: Plan, form, folder| {
            self.builds.push((self.session.build(&plan, form, &progress), folder));
            self.warmer.note(&self.session, &plan);
        };
        let works = &self.packages.works;
        for work in works {
            if let Some(plan) = work.plan(&self.session, profile) {
                add(plan, Form::File, self.out.map(|out| work.folder(out, works)));
            }
            for (package, selection) in &work.macro_calls {
                add(self.session.plan(package, selection, profile), Form::Module, None);
            }
        }
    }

    fn all_inputs(&self) -> Inputs {
        let mut inputs = self.packages.inputs.clone();
        self.builds.iter().for_each(|(built, _)| inputs.extend(&built.inputs));
        // A folder that is given by its path must be seen to come back.
        let roots = self.packages.all().map(|package| &package.root);
        inputs.absent.extend(roots.filter(|root| !root.exists()).cloned());
        inputs
    }

    /// Writes the builds, and removes what we wrote for shaders and packages that are gone.
    fn write(&mut self) {
        let mut files = BTreeSet::new();
        for (built, folder) in &mut self.builds {
            let Some(folder) = folder else { continue };
            build::write(built, folder);
            files.extend(built.modules.iter().map(|module| folder.join(&module.file)));
            let translations = built.modules.iter().flat_map(|module| &module.translations);
            files.extend(translations.map(|translation| folder.join(&translation.file)));
            files.insert(folder.join(build::RUST_FILE));
        }
        for file in self.written.difference(&files) {
            if !(file.ends_with(build::RUST_FILE) && build::is_foreign(file)) {
                _ = remove_file(file);
            }
        }
        self.written = files;
    }
}

impl Client for Watch<'_> {
    fn update(&mut self, hints: &Hints) -> Update {
        let _has_searched = self.packages.update(self.shaders, hints);
        #[cfg(feature = "serve")]
        if let Some(server) = self.server.as_ref().filter(|_| _has_searched && self.is_ready) {
            server.set_works(&self.packages.works);
        }
        if self.packages.errors.is_empty() {
            self.build();
        }
        let inputs = self.all_inputs();
        let new_inputs = (inputs != self.inputs).then(|| inputs.clone());
        self.inputs = inputs;
        let builds = || self.builds.iter().map(|(built, _)| built);
        // An error that has been reported does not hold up the news of other shaders.
        let has_new_fault = !self.packages.errors.is_empty()
            || self.ledger.has_new_failure(builds())
            || builds().flat_map(general).any(|diagnostic| !self.general.contains(diagnostic));
        // An editor may have moved a file away to write it anew.
        Update { inputs: new_inputs, doubtful: has_new_fault || self.ledger.has_lost(builds()) }
    }

    fn publish(&mut self, mut notices: Vec<String>) {
        // `ready` promises that the first save is as quick as any other.
        if !self.is_ready {
            while self.idle() {}
        }
        if self.packages.errors.is_empty() {
            self.write();
        }
        let builds = || self.builds.iter().map(|(built, _)| built);
        let idle = work::idle_settings(&self.packages.works, builds().map(|it| &it.effects));
        let standing: Vec<&Diagnostic> =
            self.packages.errors.iter().chain(builds().flat_map(general)).chain(&idle).collect();
        let unplanned: HashSet<&Path> = (standing.iter())
            .flat_map(|it| it.failed_shaders().iter().map(Path::new).chain(it.file()))
            .collect();
        let mut changes = self.ledger.record(builds());
        changes.retain(|(job, change)| match change {
            // The first build is news only where there is something to mend.
            Change::Compiled { .. } => self.is_ready || !job.state.diagnostics().is_empty(),
            // A file that cannot be planned has no jobs, but is not gone.
            Change::Removed => !unplanned.contains(&*job.path),
            Change::Failed => true,
        });

        let earlier = std::mem::take(&mut self.general);
        let is_new = |it: &&Diagnostic| self.general.insert((*it).clone()) && !earlier.contains(it);
        let general: Vec<&Diagnostic> = standing.iter().copied().filter(is_new).collect();
        let mut faults: HashSet<_> = general.iter().copied().map(fault).collect();
        let jobs = changes.iter().filter(|(_, change)| !matches!(change, Change::Removed));
        let of_jobs =
            diagnostics_of(jobs.map(|(job, _)| job)).filter(|it| faults.insert(fault(it)));
        let shown = general.iter().copied().chain(of_jobs).cloned().collect();
        // Or an error would stay the last word, as when a manifest is put back as it was.
        let is_error = |it: &Diagnostic| it.severity() == Severity::Error;
        let is_mended = earlier.iter().any(is_error) && !self.general.iter().any(is_error);
        if is_mended && changes.is_empty() {
            notices.push("the error is mended, and no shader changed".into());
        }
        let ready = (!self.is_ready).then(|| builds().map(|built| built.jobs.len()).sum());
        let general = general.into_iter().cloned().collect();
        let news = News { ready, notices, changes, general, shown };
        self.is_ready = true;
        if !self.json {
            news.print(self.console);
        } else if news.print_json().is_err() {
            self.stopper.stop();
        }
        #[cfg(feature = "serve")]
        if let Some(server) = &self.server {
            server.readmit(builds());
            if ready.is_some() {
                server.announce();
            }
        }
    }

    fn idle(&mut self) -> bool {
        self.warmer.step(&self.session)
    }
}

/// The diagnostics of a build that belong to none of its jobs.
fn general(built: &Built) -> impl Iterator<Item = &Diagnostic> {
    let faults: HashSet<_> = diagnostics_of(built.jobs.iter()).map(fault).collect();
    built.diagnostics.iter().filter(move |diagnostic| !faults.contains(&fault(diagnostic)))
}

/// The jobs of a group follow each other and share one list, which comes once.
fn diagnostics_of<'a>(
    jobs: impl Iterator<Item = &'a JobReport>,
) -> impl Iterator<Item = &'a Diagnostic> {
    let mut lists: Vec<_> = jobs.map(|job| job.state.diagnostics()).collect();
    lists.dedup_by(|a, b| std::ptr::eq(*a, *b));
    lists.into_iter().flatten()
}

/// Shaders that include one header say the same of it, each with its own chain of includes.
fn fault(diagnostic: &Diagnostic) -> (Option<&Path>, Option<u32>, Option<u32>, &str) {
    (diagnostic.file(), diagnostic.line(), diagnostic.column(), diagnostic.message())
}
