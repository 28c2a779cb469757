//! Copies entries between the user's cache and a store that a team shares.
//!
//! Only what a compiler made goes there: modules, their translations, what the preprocessor found,
//! and the include look-ups by which those are found. Each machine generates its own Rust.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::cache::{seal, unseal};
use super::entries::{self, Traces};
use super::{Key, Store};
use crate::source::Includes;
use crate::support::{binary, lock};

/// The size of one entry. A larger one is neither read nor written.
pub const LARGEST_TEAM_ENTRY: u64 = 32 << 20;

/// A team's store. It never fails a build, and keeps its own account of what went wrong.
pub trait Remote: Send + Sync {
    /// The bytes under `name`, unchecked. `None` if there are none, or the store did not answer.
    fn get(&self, name: &str) -> Option<Vec<u8>>;

    /// Stores the bytes, and says whether it did.
    fn put(&self, name: &str, entry: Vec<u8>) -> bool;

    /// Whether the mode allows [`Self::put`].
    fn may_write(&self) -> bool;

    /// Is told that what it gave for `name` is not what was stored.
    fn note_damage(&self, name: &str);
}

/// A team's store, and what this run has learnt of it.
pub struct TeamCache {
    remote: std::sync::Arc<dyn Remote>,
    /// Whether the store has a sound entry, for each key that it was asked for.
    has: Mutex<HashMap<Key, bool>>,
    read: AtomicUsize,
    written: AtomicUsize,
}

impl TeamCache {
    pub(crate) fn new(remote: std::sync::Arc<dyn Remote>) -> Self {
        let (has, read, written) = Default::default();
        Self { remote, has, read, written }
    }

    /// How many results have been read, and how many written.
    pub fn counts(&self) -> (usize, usize) {
        (self.read.load(Ordering::Relaxed), self.written.load(Ordering::Relaxed))
    }

    /// Whether results are uploaded.
    pub fn may_write(&self) -> bool {
        self.remote.may_write()
    }

    /// Copies an entry into `local` if that lacks it, and says whether it has it now.
    pub(crate) fn pull(&self, local: &dyn Store, key: &Key) -> bool {
        if local.get(key).is_some() {
            return true;
        }
        let Some(value) = self.fetch(key) else { return false };
        self.read.fetch_add(1, Ordering::Relaxed);
        local.put(key, value);
        true
    }

    /// The same for the entry that fits what a shader's includes find here.
    pub(crate) fn pull_traced(&self, local: &dyn Store, shader_key: &Key, includes: &Includes) {
        // A copy, since the build does not depend on what other machines' look-ups read.
        let includes = &mut includes.clone();
        if entries::find_job_key(local, shader_key, includes)
            .is_some_and(|key| local.get(&key).is_some())
        {
            return;
        }
        // A shader that includes nothing has no stored traces.
        let traces = self.traces(shader_key).unwrap_or_else(|| vec![Vec::new()]);
        for trace in traces.iter().take(entries::TRACES_KEPT) {
            if entries::replay(trace, shader_key, includes)
                .is_some_and(|key| self.pull(local, &key))
            {
                return entries::save_trace(local, shader_key, includes);
            }
        }
    }

    /// Copies an entry of `local` to the team, unless the team has a sound one.
    pub(crate) fn push(&self, local: &dyn Store, key: &Key) {
        if !self.may_write() {
            return;
        }
        let known = lock(&self.has).get(key).copied();
        if !known.unwrap_or_else(|| self.fetch(key).is_some())
            && local.get(key).is_some_and(|value| self.send(key, value))
        {
            self.written.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// The same for a shader's entry and the look-ups in `includes`, which led to it.
    pub(crate) fn push_traced(&self, local: &dyn Store, shader_key: &Key, includes: &Includes) {
        self.push(local, &super::job_key(shader_key, includes));
        if self.may_write() && !includes.trace.is_empty() {
            // If two machines do this at once, one trace is lost, and costs its shader a compile.
            let traces = entries::with_trace(self.traces(shader_key).unwrap_or_default(), includes);
            traces.iter().for_each(|traces| _ = self.send(shader_key, binary::to_bytes(traces)));
        }
    }

    fn traces(&self, shader_key: &Key) -> Option<Traces> {
        binary::from_bytes(&self.fetch(shader_key)?)
    }

    fn fetch(&self, key: &Key) -> Option<Vec<u8>> {
        if lock(&self.has).get(key) == Some(&false) {
            return None;
        }
        let name = key.to_hex();
        let value = self.remote.get(&name).and_then(|entry| {
            let value = unseal(key, &entry).map(<[u8]>::to_vec);
            if value.is_none() {
                self.remote.note_damage(&name);
            }
            value
        });
        lock(&self.has).insert(*key, value.is_some());
        value
    }

    fn send(&self, key: &Key, mut value: Vec<u8>) -> bool {
        seal(key, &mut value);
        let is_sent =
            value.len() as u64 <= LARGEST_TEAM_ENTRY && self.remote.put(&key.to_hex(), value);
        lock(&self.has).insert(*key, is_sent);
        is_sent
    }
}
