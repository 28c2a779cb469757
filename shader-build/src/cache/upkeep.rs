//! Measures, trims and empties the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Cache, SHARDS, key};
use crate::{Diagnostic, files, sorted};

/// What a cache holds.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// The number of entries.
    pub entries: usize,
    /// Their size.
    pub entry_bytes: u64,
    /// The size above which old entries go.
    pub cap_bytes: u64,
    /// The size of the unpacked worker programs.
    pub worker_bytes: u64,
}

/// Ordered oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StoredFile {
    used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    /// Measures the cache.
    pub fn usage(&self) -> Usage {
        let entries = self.entries();
        let bytes = |files: &[StoredFile]| files.iter().map(|file| file.bytes).sum();
        let (entry_bytes, worker_bytes) = (bytes(&entries), bytes(&self.workers()));
        Usage { entries: entries.len(), entry_bytes, cap_bytes: self.cap_bytes, worker_bytes }
    }

    /// Removes all that we put in the cache's folder, and nothing else.
    pub fn clean(&self) -> Result<(), Diagnostic> {
        // Windows cannot remove a worker that is running.
        self.workers().iter().for_each(|worker| _ = fs::remove_file(&worker.path));
        self.entries().iter().try_for_each(|entry| match fs::remove_file(&entry.path) {
            Err(error) if entry.path.exists() => {
                Err(files::io_error("remove", &entry.path, &error))
            }
            _ => Ok(()),
        })
    }

    /// Trims the shard of a new entry, about once for each sixteenth of its share that is written.
    /// The entry's checksum is the dice, so builds need share no counter.
    pub(super) fn sometimes_trim(&self, entry: &Path, checksum: &blake3::Hash, bytes: u64) {
        let share = self.cap_bytes / SHARDS;
        let Some(shard) =
            entry.parent().filter(|_| key::shorten(checksum) % (share / 16 + 1) < bytes)
        else {
            return;
        };
        let mut stored = files_in(shard, is_entry_name);
        sorted::sort_by(&mut stored, StoredFile::cmp);
        let mut total = 0;
        for file in stored.iter().rev() {
            total += file.bytes;
            if total > share {
                _ = fs::remove_file(&file.path);
            }
        }
    }

    fn entries(&self) -> Vec<StoredFile> {
        let shards = self.folder().into_iter().flat_map(|folder| {
            (0..SHARDS).map(move |shard| folder.join(format!("entries/{shard:x}")))
        });
        shards.flat_map(|shard| files_in(&shard, is_entry_name)).collect()
    }

    fn workers(&self) -> Vec<StoredFile> {
        self.workers_folder().map_or(Vec::new(), |folder| {
            files_in(&folder, |name| name.starts_with("shader-worker-"))
        })
    }
}

/// An entry, or a draft that a killed build left.
fn is_entry_name(name: &str) -> bool {
    let digits = name.trim_start_matches('.').trim_end_matches(".tmp");
    matches!(digits.len(), 16 | 64) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn files_in(folder: &Path, is_ours: fn(&str) -> bool) -> Vec<StoredFile> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        .filter_map(|entry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(StoredFile {
                used: metadata.modified().ok()?,
                bytes: metadata.len(),
                path: entry.path(),
            })
        })
        .collect()
}
