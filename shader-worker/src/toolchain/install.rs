//! Puts one part into the store, once however many builds ask for it together.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use super::store::{self, PartFiles};
use super::{Event, InstallError, Shared, cargo};
use crate::Tether;
use crate::executable::PROGRAM;

/// How soon the end of a build, or a request to stop, is seen.
const POLL: Duration = Duration::from_millis(25);
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

impl Shared {
    pub(super) fn install(&self, store: &Path, files: &PartFiles) -> Result<(), InstallError> {
        let unwritable = |error| InstallError::unwritable(store, &error);
        let lock = store::open_lock(store, files.part).map_err(unwritable)?;
        let (name, started) = (files.part.name(), Instant::now());
        let has_waited = self.take_lock(&lock, store, files)?;
        if !files.is_intact() {
            let again = if files.program().exists() { " again, since it is damaged" } else { "" };
            // What a killed build left is not trusted.
            files.remove().map_err(unwritable)?;
            if files.part.is_embedded() {
                return files.store(PROGRAM).map_err(unwritable);
            }
            self.say(Event::Started(format!(
                "building the shared {name}{again}: it takes some minutes, once for this machine"
            )));
            let built = self.build(store, files);
            _ = store::remove(&files.build_folder());
            built?;
        } else if !has_waited {
            return Ok(());
        }
        let seconds = started.elapsed().as_secs();
        self.say(Event::Finished(format!("the shared {name} is ready, after {seconds} s")));
        Ok(())
    }

    /// Says whether it had to wait. The system frees the lock of a process that was killed.
    fn take_lock(
        &self,
        lock: &File,
        store: &Path,
        files: &PartFiles,
    ) -> Result<bool, InstallError> {
        let (mut lent, mut reporter) = (None, Reporter::new());
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lent.is_some()),
                Err(TryLockError::Error(error)) => {
                    return Err(InstallError::unwritable(store, &error));
                }
                Err(TryLockError::WouldBlock) => {}
            }
            lent.get_or_insert_with(|| {
                let name = files.part.name();
                self.say(Event::Started(format!(
                    "waiting for the shared {name}, which another process is building"
                )));
                self.jobs.lend_token()
            });
            self.pause(files, &mut reporter)?;
        }
    }

    fn build(&self, store: &Path, files: &PartFiles) -> Result<(), InstallError> {
        let unwritable = |error| InstallError::unwritable(store, &error);
        let mut command = cargo::prepare(files, &self.jobs).map_err(unwritable)?;
        let (mut cargo, tether) =
            Tether::spawn(&mut command).map_err(|error| InstallError::no_cargo(&error))?;
        let mut reporter = Reporter::new();
        let mut waited = Ok(());
        while waited.is_ok() && matches!(cargo.try_wait(), Ok(None)) {
            waited = self.pause(files, &mut reporter);
        }
        drop(tether);
        let has_succeeded = cargo.wait().is_ok_and(|status| status.success());
        waited?;
        let program = cargo::built_program(files).ok().filter(|_| has_succeeded);
        let program = program.ok_or_else(|| InstallError::of_failed_build(&files.log()))?;
        files.store(&program).map_err(unwritable)
    }

    /// Sleeps for a moment, and now and then says how far the build is.
    fn pause(&self, files: &PartFiles, reporter: &mut Reporter) -> Result<(), InstallError> {
        if self.is_stopped.load(Ordering::Relaxed) {
            return Err(InstallError::new("it was stopped", []));
        }
        thread::sleep(POLL);
        if reporter.last.elapsed() >= PROGRESS_EVERY {
            reporter.last = Instant::now();
            let (name, total) = (files.part.name(), files.part.cpp_files());
            let (done, seconds) =
                (cargo::compiled_files(files), reporter.started.elapsed().as_secs());
            self.say(Event::Progress(format!(
                "building {name}: {}/{total} files of C++, {seconds} s",
                done.min(total)
            )));
        }
        Ok(())
    }
}

struct Reporter {
    started: Instant,
    last: Instant,
}

impl Reporter {
    fn new() -> Self {
        Self { started: Instant::now(), last: Instant::now() }
    }
}
