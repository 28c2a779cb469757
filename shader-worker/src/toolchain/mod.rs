//! The compilers that are built once for each user, and shared by all projects.

mod cargo;
mod error;
mod install;
mod jobs;
mod part;
mod sources;
mod store;

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{self, Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

pub use error::InstallError;
pub use jobs::Jobs;
pub use part::Part;
pub use store::Installed;
use store::PartFiles;

use crate::{Limits, Worker, executable};

/// A failure answers for this long, so that each shader of a build does not try again, while a
/// program that runs for hours does.
const FAILURE_STANDS: Duration = Duration::from_secs(20);

/// What the user is told while a part is built. Each holds a whole line.
#[derive(Clone, Debug)]
pub enum Event {
    /// A wait of minutes begins.
    Started(String),
    /// It comes about once a second.
    Progress(String),
    /// The part can be used.
    Finished(String),
}

/// The store of shared compilers.
pub struct Toolchain {
    shared: Arc<Shared>,
    may_wait: bool,
}

/// The last failure to install a part, and when it ended.
type LastFailure = Option<(Instant, InstallError)>;

/// What a build in the background needs too.
struct Shared {
    folder: Option<PathBuf>,
    jobs: Jobs,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    is_stopped: AtomicBool,
    /// One for each part, held by the thread that installs it.
    turns: [Mutex<LastFailure>; Part::ALL.len()],
}

impl Toolchain {
    /// The store that `SHADER_TOOLCHAIN_DIR` names, or else the user's own. It touches no file yet.
    pub fn from_env(jobs: Jobs, listener: Box<dyn Fn(Event) + Send + Sync>) -> Self {
        let (is_stopped, turns) = Default::default();
        let shared = Shared { folder: store::location(), jobs, listener, is_stopped, turns };
        Self { shared: Arc::new(shared), may_wait: true }
    }

    /// Has a missing part built in the background, and fails at once for as long as that takes.
    pub fn without_waiting(self) -> Self {
        Self { may_wait: false, ..self }
    }

    /// Where the store is. `None` if there is no home folder.
    pub fn folder(&self) -> Option<&Path> {
        self.shared.folder.as_deref()
    }

    /// Whether the part can be started without building it.
    pub fn has(&self, part: Part) -> bool {
        self.folder().is_some_and(|store| PartFiles::current(store, part).is_intact())
    }

    /// Gives the checked program of a part. If the store lacks it, it stores the embedded worker if
    /// that has the part, and else builds it.
    pub fn install(&self, part: Part) -> Result<PathBuf, InstallError> {
        let store = self.folder().ok_or_else(InstallError::no_home)?;
        let files = PartFiles::current(store, part);
        match files.is_intact() {
            true => {}
            false if self.may_wait => self.shared.install_in_turn(store, &files)?,
            false => return Err(self.install_in_background(store, files)),
        }
        Ok(files.program())
    }

    /// Starts a worker that has the part. The program is checked before each start.
    pub fn spawn(&self, part: Part, limits: Limits) -> Result<io::Result<Worker>, InstallError> {
        Ok(executable::start(&self.install(part)?, limits))
    }

    /// Ends a build or a wait that is under way, and starts no more.
    pub fn stop(&self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
    }

    /// The parts of every version.
    pub fn list(&self) -> Vec<Installed> {
        let Some(store) = self.folder() else { return Vec::new() };
        let parts =
            |folder: PathBuf| Part::ALL.map(|part| PartFiles { part, folder: folder.clone() });
        store::versions(store)
            .into_iter()
            .flat_map(parts)
            .filter_map(|it| it.describe(store))
            .collect()
    }

    /// Removes the parts of every version, and gives those that it left since they are being built.
    pub fn clean(&self) -> io::Result<Vec<Part>> {
        let Some(store) = self.folder() else { return Ok(Vec::new()) };
        let (versions, mut locks, mut busy) = (store::versions(store), Vec::new(), Vec::new());
        for part in Part::ALL.into_iter().filter(|_| !versions.is_empty()) {
            let lock = store::open_lock(store, part)?;
            match lock.try_lock() {
                Ok(()) => locks.push(lock),
                Err(TryLockError::WouldBlock) => {
                    busy.push(part);
                    continue;
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
            versions.iter().try_for_each(|it| PartFiles { part, folder: it.clone() }.remove())?;
        }
        versions.iter().filter(|_| busy.is_empty()).try_for_each(fs::remove_dir_all)?;
        Ok(busy)
    }

    fn install_in_background(&self, store: &Path, files: PartFiles) -> InstallError {
        let turn = self.shared.turns[files.part as usize].try_lock().map(|it| it.clone());
        if let Ok(last) = turn {
            let (shared, store) = (Arc::clone(&self.shared), store.to_owned());
            _ = thread::Builder::new().spawn(move || shared.install_in_turn(&store, &files));
            // Nobody else would ever hear why the last attempt failed.
            if let Some((_, error)) = last {
                return error;
            }
        }
        let remedy = "`cargo shader toolchain install` shows how far it is".to_owned();
        let error = InstallError::new("it is being built, once for this machine", [remedy]);
        InstallError { is_pending: true, ..error }
    }
}

impl Shared {
    /// One thread installs, and the others of this process get its result.
    fn install_in_turn(&self, store: &Path, files: &PartFiles) -> Result<(), InstallError> {
        let turn = &self.turns[files.part as usize];
        let mut last = loop {
            match turn.try_lock() {
                Ok(last) => break last,
                Err(sync::TryLockError::Poisoned(last)) => break last.into_inner(),
                Err(sync::TryLockError::WouldBlock) => {
                    let _lent = self.jobs.lend_token();
                    drop(turn.lock());
                }
            }
        };
        if files.is_intact() {
            return Ok(());
        }
        if let Some((_, error)) = last.as_ref().filter(|it| it.0.elapsed() < FAILURE_STANDS) {
            return Err(error.clone());
        }
        let result = self.install(store, files);
        *last = result.clone().err().map(|error| (Instant::now(), error));
        result
    }

    fn say(&self, event: Event) {
        (self.listener)(event);
    }
}
