//! The per-user cache: a map from keys to bytes that may forget anything and never fails a build.

mod key;
mod upkeep;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

pub(crate) use key::{Key, KeyBuilder, shorten};
pub use upkeep::Usage;

use crate::files;

const DEFAULT_CAP_MIB: u64 = 1024;
/// Entries are spread over folders by the first hex digit of their key.
const SHARDS: u64 = 16;
/// Eviction needs only a rough order of use, and a write for each hit would slow a warm build.
const TOUCH_AFTER: Duration = Duration::from_secs(3600);

/// A cache folder, or none.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    cap_bytes: u64,
}

impl Cache {
    /// The cache that `SHADER_CACHE`, `SHADER_CACHE_DIR` and `SHADER_CACHE_MAX_MB` describe.
    pub fn from_env() -> Self {
        let off = ["off", "0", "false", "no"];
        let is_off =
            env::var("SHADER_CACHE").is_ok_and(|value| off.contains(&&*value.to_lowercase()));
        let folder = variable("SHADER_CACHE_DIR")
            .or_else(|| Some(user_cache_folder()?.join("shader-build")));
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

    pub(crate) fn get(&self, key: &Key) -> Option<Vec<u8>> {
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

    pub(crate) fn contains(&self, key: &Key) -> bool {
        self.entry_path(key).is_some_and(|path| path.exists())
    }

    pub(crate) fn put(&self, key: &Key, mut value: Vec<u8>) {
        let Some(path) =
            self.entry_path(key).filter(|_| (value.len() as u64) < self.largest_entry())
        else {
            return;
        };
        let checksum = checksum(key, &value);
        value.extend_from_slice(checksum.as_bytes());
        // No sync: an entry that a power cut tears fails its checksum.
        _ = files::publish(&path, &value);
        self.sometimes_trim(&path, &checksum, value.len() as u64);
    }

    fn largest_entry(&self) -> u64 {
        self.cap_bytes.min(1 << 30)
    }

    fn entry_path(&self, key: &Key) -> Option<PathBuf> {
        let name = key.to_hex();
        Some(self.folder()?.join(format!("entries/{}/{name}", &name[..1])))
    }
}

/// The value in an entry's bytes, if they are whole and were written for this key.
pub(crate) fn unseal<'a>(key: &Key, entry: &'a [u8]) -> Option<&'a [u8]> {
    let (value, stored) = entry.split_last_chunk::<32>()?;
    (checksum(key, value).as_bytes() == stored).then_some(value)
}

fn checksum(key: &Key, value: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(key.as_bytes(), value)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn user_cache_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(variable("HOME")?.join("Library/Caches"))
    } else {
        variable("XDG_CACHE_HOME")
            .filter(|path| path.is_absolute())
            .or_else(|| Some(variable("HOME")?.join(".cache")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
