//! File watching for the reloader and for `cargo shader watch`.
//!
//! A [`Watcher`] only gives *hints*: inputs that may have changed. Its [`Client`] reads them and
//! decides by their content. The client starts on a save almost at once, but what it made is
//! published only when the files have settled. Starting too early can waste a compile, but never shows
//! a half-written file.

mod batch;
mod client;
mod events;
mod git;
mod members;
mod places;
mod polling;
#[cfg(test)]
mod tests;
mod warm;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, mem};

use crate::source::Inputs;
use batch::Batch;
use client::{Message, paths};
use events::Events;
use polling::Polling;

pub use client::{Client, Hints, Update, WatchScope};
pub use members::member_inputs;
pub use warm::Warmer;

const POLL_VARIABLE: &str = "SHADER_WATCH_POLL_MS";
/// For where the system has no events to give.
const FALLBACK_INTERVAL: Duration = Duration::from_millis(250);
/// A shorter one would keep a core busy.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);

/// Watches the inputs of a [`Client`].
pub struct Watcher {
    changes: ChangeSource,
    cache: Option<PathBuf>,
    inputs: Inputs,
    git: git::Locks,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    notices: Vec<String>,
}

/// Ends or wakes [`Watcher::run`] from another thread.
pub struct Stopper(Sender<Message>);

enum ChangeSource {
    Events(Box<Events>),
    Polling(Polling),
}

struct Stopped;

impl Stopper {
    /// Nothing is published after the update that is under way.
    pub fn stop(&self) {
        _ = self.0.send(Message::Stop);
    }

    /// Has the client updated soon, although no file may have changed.
    pub fn ask_for_update(&self) {
        _ = self.0.send(Message::Update);
    }
}

impl Watcher {
    /// Uses the system's events, unless `interval` or the environment asks for polling.
    pub fn new(scope: WatchScope, interval: Option<Duration>) -> Self {
        let mut notices = Vec::new();
        let interval = match env::var_os(POLL_VARIABLE).filter(|value| !value.is_empty()) {
            None => interval,
            Some(value) => match value.to_str().and_then(|value| value.trim().parse().ok()) {
                Some(0) => None,
                Some(milliseconds) => Some(Duration::from_millis(milliseconds)),
                None => {
                    notices.push(format!(
                        "{POLL_VARIABLE} is ignored: {value:?} is not a number of milliseconds"
                    ));
                    interval
                }
            },
        };
        let mut watcher = Self::open(scope, interval, events::BY_TREE);
        watcher.notices.extend(notices);
        watcher
    }

    fn open(scope: WatchScope, interval: Option<Duration>, by_tree: bool) -> Self {
        let (sender, messages) = mpsc::channel();
        let mut watcher = Self {
            changes: ChangeSource::Polling(Polling::new(
                interval.unwrap_or_default().max(SHORTEST_INTERVAL),
                scope.cache.clone(),
            )),
            cache: scope.cache.clone(),
            inputs: Inputs::default(),
            git: git::Locks::of(&scope.roots),
            sender,
            messages,
            notices: Vec::new(),
        };
        if interval.is_none() {
            match Events::new(scope, by_tree, watcher.sender.clone()) {
                Ok(events) => watcher.changes = ChangeSource::Events(Box::new(events)),
                Err(error) => watcher.fall_back(&error, &mut Hints::new()),
            }
        }
        watcher
    }

    /// A handle that ends [`Self::run`].
    pub fn stopper(&self) -> Stopper {
        Stopper(self.sender.clone())
    }

    /// Keeps `client` up to date until it is stopped.
    pub fn run(mut self, client: &mut dyn Client) {
        let mut batch = Batch::new();
        while self.serve(&mut batch, client).is_ok() {
            batch = Batch::new();
            if self.wait(&mut batch, client).is_err() {
                break;
            }
        }
    }

    /// Waits for the first hints of a batch, and then for the save to end.
    fn wait(&mut self, batch: &mut Batch, client: &mut dyn Client) -> Result<(), Stopped> {
        let mut has_chores = true;
        loop {
            self.receive(batch, has_chores.then_some(Duration::ZERO))?;
            if !batch.hints.is_empty() {
                batch.start();
                return self.settle(batch, false);
            }
            has_chores = has_chores && client.idle();
        }
    }

    /// Updates the client until the files hold still, and lets it publish.
    fn serve(&mut self, batch: &mut Batch, client: &mut dyn Client) -> Result<(), Stopped> {
        let mut hints = batch.take();
        loop {
            let Update { inputs, doubtful } = client.update(&hints);
            // These were read before they were watched, and may have changed in between.
            hints = inputs.map(|inputs| self.watch(inputs)).unwrap_or_default();
            if !hints.is_empty() {
                batch.suspect_change();
            }
            self.settle(batch, doubtful && hints.is_empty())?;
            if batch.goes_on(doubtful) || (!hints.is_empty() && !batch.hints.is_empty()) {
                hints.extend(batch.take());
            }
            if hints.is_empty() {
                client.publish(mem::take(&mut self.notices));
                if batch.hints.is_empty() {
                    return Ok(());
                }
                batch.start();
                hints = batch.take();
            }
        }
    }

    /// Gathers hints until none has come for long enough, and makes sure that they are watched.
    fn settle(&mut self, batch: &mut Batch, doubtful: bool) -> Result<(), Stopped> {
        let began = Instant::now();
        self.receive(batch, Some(Duration::ZERO))?;
        loop {
            let mut left = batch.unsettled_for(began, doubtful, &self.inputs);
            if left.is_zero() && !batch.hints.is_empty() && self.git.is_checking_out() {
                left = git::CHECK_EVERY;
            }
            if left.is_zero() {
                break;
            }
            self.receive(batch, Some(left))?;
        }
        if let ChangeSource::Events(events) = &mut self.changes
            && let Err(error) = events.follow(&batch.hints)
        {
            self.fall_back(&error, &mut batch.hints);
        }
        Ok(())
    }

    /// Waits at most `timeout` for something to happen, and adds all that has to `batch`.
    fn receive(&mut self, batch: &mut Batch, timeout: Option<Duration>) -> Result<(), Stopped> {
        let timeout = match &self.changes {
            ChangeSource::Events(_) => timeout,
            ChangeSource::Polling(polling) => {
                Some(timeout.map_or(polling.interval, |timeout| timeout.min(polling.interval)))
            }
        };
        let first = match timeout.map(|timeout| self.messages.recv_timeout(timeout)) {
            Some(Err(RecvTimeoutError::Timeout)) => None,
            Some(message) => Some(message.map_err(|_| Stopped)?),
            None => Some(self.messages.recv().map_err(|_| Stopped)?),
        };
        for message in first.into_iter().chain(self.messages.try_iter()) {
            match (message, &mut self.changes) {
                (Message::Stop, _) => return Err(Stopped),
                // No input has the empty path.
                (Message::Update, _) => _ = batch.hints.insert(PathBuf::new()),
                (Message::Event(event), ChangeSource::Events(events)) => events.read(event, batch),
                (Message::Event(_), ChangeSource::Polling(_)) => {}
            }
        }
        if let ChangeSource::Polling(polling) = &mut self.changes {
            polling.scan(batch);
        }
        Ok(())
    }

    /// Watches just `inputs`, and gives those that are new.
    fn watch(&mut self, inputs: Inputs) -> Hints {
        let mut new = Hints::new();
        new.extend(inputs.folders.difference(&self.inputs.folders).cloned());
        new.extend(inputs.shallow_folders.difference(&self.inputs.shallow_folders).cloned());
        let is_new = |path: &&PathBuf| {
            !self.inputs.files.contains(*path) && !self.inputs.absent.contains(*path)
        };
        new.extend(inputs.files.iter().chain(&inputs.absent).filter(is_new).cloned());
        self.inputs = inputs;
        match &mut self.changes {
            ChangeSource::Polling(polling) => polling.watch(&self.inputs),
            ChangeSource::Events(events) => {
                if let Err(error) = events.watch(&self.inputs, &new) {
                    self.fall_back(&error, &mut new);
                }
            }
        }
        new
    }

    /// Changes to polling. Events may have been lost, so every input goes into `hints`.
    fn fall_back(&mut self, error: &notify::Error, hints: &mut Hints) {
        let every = FALLBACK_INTERVAL.as_millis();
        self.notices.push(format!("polling every {every} ms, since file events fail: {error}"));
        let mut polling = Polling::new(FALLBACK_INTERVAL, self.cache.clone());
        polling.watch(&self.inputs);
        self.changes = ChangeSource::Polling(polling);
        hints.extend(paths(&self.inputs).map(|(path, _)| path.clone()));
    }
}
