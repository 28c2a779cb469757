//! Decides when a run of changes is over.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Hints;
use crate::source::Inputs;

/// The quiet after which an ordinary save is read.
const HASTY: Duration = Duration::from_micros(100);
/// The quiet after which its result is published.
const BRIEF: Duration = Duration::from_millis(2);
/// The quiet after which a file is believed to be empty, gone or broken, and a crowd of changes to
/// be over.
const PATIENT: Duration = Duration::from_millis(200);
/// The quiet after which a file is read although its writer still has it open.
const STILL_OPEN: Duration = Duration::from_secs(1);
/// Files that never stop changing are read, and their errors published, at least this often.
const LONGEST: Duration = Duration::from_secs(2);
/// One save touches no more paths than this, with its backup and temporary files.
const PATHS_OF_A_SAVE: usize = 4;

/// Changes whose results are published together.
pub(super) struct Batch {
    /// What the client has not been told yet.
    pub hints: Hints,
    /// Every path that has changed.
    touched: HashSet<PathBuf>,
    /// The size of `touched` when the client was last told.
    told: usize,
    /// Files that were written to and not closed, where the system says so.
    open: HashSet<PathBuf>,
    started: Instant,
    last_change: Instant,
}

impl Batch {
    pub fn new() -> Self {
        let (hints, touched, open) = Default::default();
        Self { hints, touched, told: 0, open, started: Instant::now(), last_change: Instant::now() }
    }

    /// Counts the batch's age from now.
    pub fn start(&mut self) {
        self.started = Instant::now();
    }

    /// Notes that a change at `path` may have changed `input`.
    pub fn add(&mut self, path: &Path, input: &Path) {
        self.hints.insert(input.to_owned());
        self.touched.insert(path.to_owned());
        self.last_change = Instant::now();
    }

    /// Notes that a save may be under way whose first events nobody was watching for.
    pub fn suspect_change(&mut self) {
        self.last_change = Instant::now();
    }

    pub fn set_open(&mut self, path: &Path, is_open: bool) {
        if is_open {
            self.open.insert(path.to_owned());
        } else {
            self.open.remove(path);
        }
    }

    /// The hints, for telling the client.
    pub fn take(&mut self) -> Hints {
        self.told = self.touched.len();
        self.open.clear();
        std::mem::take(&mut self.hints)
    }

    /// How much longer to wait for more changes, in a wait that `began`.
    pub fn unsettled_for(&self, began: Instant, doubtful: bool, inputs: &Inputs) -> Duration {
        // Editors empty a file, or move it away, before they write it.
        let is_hollow = |path: &PathBuf| {
            inputs.files.contains(path) && !path.metadata().is_ok_and(|file| file.len() > 0)
        };
        let quiet = if !self.open.is_empty() {
            STILL_OPEN
        } else if self.hints.is_empty() {
            if doubtful { PATIENT } else { BRIEF }
        } else if self.touched.len() > PATHS_OF_A_SAVE || self.hints.iter().any(is_hollow) {
            PATIENT
        } else {
            HASTY
        };
        (self.last_change + quiet).min(began + LONGEST).saturating_duration_since(Instant::now())
    }

    /// Whether changes that came during an update belong to this batch. If a tool saves one file
    /// again and again, they must not all do so, or nothing would show until it stopped.
    pub fn goes_on(&self, doubtful: bool) -> bool {
        let limit = if doubtful { LONGEST } else { PATIENT };
        !self.hints.is_empty() && (self.touched.len() > self.told || self.started.elapsed() < limit)
    }
}
