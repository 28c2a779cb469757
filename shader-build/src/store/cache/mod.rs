//! The per-user cache.

mod upkeep;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use etcetera::BaseStrategy as _;

use super::{Key, Store};
use crate::model::Diagnostic;
use crate::support::files;

pub use upkeep::CacheUsage;

const DEFAULT_CAP_MIB: u64 = 1024;
/// Eviction needs only a rough order of use, and a write for each hit would slow a warm build.
const TOUCH_AFTER: Duration = Duration::from_secs(3600);

/// A cache folder, or none.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    cap_bytes: u64,
}

impl Cache {
    /// The folder in which build scripts keep the links by which Cargo watches for absent files.
    pub(crate) const LINKS: &str = "absent-shader-inputs";

    /// The cache that `SHADER_CACHE`, `SHADER_CACHE_DIR` and `SHADER_CACHE_MAX_MB` describe.
    pub fn from_env() -> Self {
        let off = ["off", "0", "false", "no"];
        let is_off =
            env::var("SHADER_CACHE").is_ok_and(|value| off.contains(&&*value.to_lowercase()));
        let given = env::var_os("SHADER_CACHE_DIR").filter(|value| !value.is_empty());
        let usual = || {
            Some(
                etcetera::base_strategy::choose_native_strategy()
                    .ok()?
                    .cache_dir()
                    .join("shader-build"),
            )
        };
        let folder = given.map(PathBuf::from).or_else(usual);
        let cap_mib = env::var("SHADER_CACHE_MAX_MB").ok().and_then(|value| value.parse().ok());
        Self::new(
            folder.filter(|_| !is_off),
            cap_mib.unwrap_or(DEFAULT_CAP_MIB).saturating_mul(1 << 20),
        )
    }

    /// A cache in `folder`, or one that holds nothing.
    pub fn new(folder: Option<PathBuf>, cap_bytes: u64) -> Self {
        Self { folder: folder.map(|folder| files::absolute(&folder)), cap_bytes }
    }

    /// Where the cache is.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn workers_folder(&self) -> Option<PathBuf> {
        Some(self.folder()?.join("workers"))
    }

    fn largest_entry(&self) -> u64 {
        self.cap_bytes.min(1 << 30)
    }

    fn entry_path(&self, key: &Key) -> Option<PathBuf> {
        let name = key.to_hex();
        Some(self.folder()?.join(format!("entries/{}/{name}", &name[..1])))
    }

    /// Measures the cache.
    pub fn usage(&self) -> CacheUsage {
        let entries = upkeep::entries(self.folder());
        let bytes = |files: &[upkeep::StoredFile]| files.iter().map(|file| file.bytes).sum();
        let (entry_bytes, worker_bytes) =
            (bytes(&entries), bytes(&upkeep::workers(self.workers_folder())));
        CacheUsage { entries: entries.len(), entry_bytes, cap_bytes: self.cap_bytes, worker_bytes }
    }

    /// Removes all that we put in the cache's folder, and nothing else.
    pub fn clean(&self) -> Result<(), Diagnostic> {
        // A build script that misses its links runs again, and makes them anew.
        self.folder().iter().for_each(|folder| _ = fs::remove_dir_all(folder.join(Self::LINKS)));
        // Windows cannot remove a worker that is running.
        upkeep::workers(self.workers_folder())
            .iter()
            .for_each(|worker| _ = fs::remove_file(&worker.path));
        upkeep::entries(self.folder()).iter().try_for_each(|entry| {
            match fs::remove_file(&entry.path) {
                Err(error) if entry.path.exists() => {
                    Err(Diagnostic::io("remove", &entry.path, &error))
                }
                _ => Ok(()),
            }
        })
    }
}

impl Store for Cache {
    fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.entry_path(key)?;
        let mut file = fs::File::open(&path).ok()?;
        let metadata =
            file.metadata().ok().filter(|metadata| metadata.len() <= self.largest_entry())?;
        let mut entry = vec![0; metadata.len() as usize];
        file.read_exact(&mut entry).ok()?;
        let length = unseal(key, &entry)?.len();
        entry.truncate(length);
        if metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > TOUCH_AFTER)) {
            _ = fs::File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()));
        }
        Some(entry)
    }

    fn contains(&self, key: &Key) -> bool {
        self.entry_path(key).is_some_and(|path| path.exists())
    }

    fn put(&self, key: &Key, mut value: Vec<u8>) {
        let Some(path) =
            self.entry_path(key).filter(|_| (value.len() as u64) < self.largest_entry())
        else {
            return;
        };
        let checksum = seal(key, &mut value);
        // No sync: an entry that a power cut tears fails its checksum.
        _ = shader_worker::write_atomically(&path, &value, false);
        upkeep::sometimes_trim(&path, &checksum, value.len() as u64, self.cap_bytes);
    }
}

/// Makes an entry of a value, by adding the checksum that it gives.
pub(super) fn seal(key: &Key, value: &mut Vec<u8>) -> blake3::Hash {
    let checksum = checksum(key, value);
    value.extend_from_slice(checksum.as_bytes());
    checksum
}

/// The value in an entry's bytes, if they are whole and were written for this key.
pub(crate) fn unseal<'a>(key: &Key, entry: &'a [u8]) -> Option<&'a [u8]> {
    let (value, stored) = entry.split_last_chunk::<32>()?;
    (checksum(key, value).as_bytes() == stored).then_some(value)
}

fn checksum(key: &Key, value: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(key.as_bytes(), value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::KeyBuilder;

    fn key(number: u32) -> Key {
        KeyBuilder::new("test").add(&number).key()
    }

    #[test]
    fn a_damaged_or_misplaced_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(Some(folder.path().into()), 1 << 20);
        for number in [1, 2] {
            cache.put(&key(number), b"value".into());
        }
        assert_eq!(cache.get(&key(1)).unwrap(), b"value");
        let path = cache.entry_path(&key(1)).unwrap();
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped[..], &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.get(&key(1)), None);
            }
        }
        fs::write(cache.entry_path(&key(2)).unwrap(), whole).unwrap();
        assert_eq!(cache.get(&key(2)), None);
    }

    #[test]
    fn the_cache_stays_near_its_cap_and_keeps_what_is_new() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(Some(folder.path().into()), 1 << 20);
        for number in 0..1000 {
            cache.put(&key(number), vec![0; 8000]);
        }
        assert!((1 << 19..=1 << 20).contains(&cache.usage().entry_bytes));
        assert!(cache.get(&key(999)).is_some() && cache.get(&key(0)).is_none());
    }
}
