//! The one loader that reads every source and include.
//!
//! A source has a *name*, which is the same on every machine and goes into cache keys and debug
//! information, and a *path*. Names are relative to the package, or start with a base such as
//! `<some_crate>`.

mod decode;
mod includes;
mod libraries;
mod metadata;
pub(crate) mod scan;
mod search;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use decode::decode;
pub(crate) use includes::{Includes, Request};
pub(crate) use libraries::Libraries;
#[cfg(feature = "command")]
pub(crate) use search::is_outside;
pub(crate) use search::{Search, SearchPath};

use crate::{Diagnostic, limits, lock};

/// What a file holds, with its encoding and line ends normalised.
#[derive(Debug)]
pub(crate) struct Content {
    /// Empty for a SPIR-V file.
    pub text: String,
    /// Empty for any other.
    pub binary: Vec<u8>,
    pub hash: blake3::Hash,
    code: OnceLock<String>,
}

impl Content {
    pub fn from_text(text: String) -> Self {
        Self {
            hash: blake3::hash(text.as_bytes()),
            text,
            binary: Vec::new(),
            code: OnceLock::new(),
        }
    }

    fn from_binary(binary: Vec<u8>) -> Self {
        Self { hash: blake3::hash(&binary), text: String::new(), binary, code: OnceLock::new() }
    }

    /// The text with its comments blanked, at the same offsets.
    pub fn code(&self) -> &str {
        self.code.get_or_init(|| scan::blank_comments(&self.text))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub path: PathBuf,
    pub content: Arc<Content>,
}

/// Everything outside the process on which a result depends.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Files that were read.
    pub files: BTreeSet<PathBuf>,
    /// Files that were looked for and not found.
    pub absent: BTreeSet<PathBuf>,
    /// Folders that were searched for shaders.
    pub folders: BTreeSet<PathBuf>,
    /// Environment variables that were read.
    pub variables: BTreeSet<String>,
}

impl Inputs {
    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.absent.extend(other.absent.iter().cloned());
        self.folders.extend(other.folders.iter().cloned());
        self.variables.extend(other.variables.iter().cloned());
    }
}

/// `None` means that there is no such file.
type Loaded = Result<Option<Arc<Content>>, Diagnostic>;

/// Reads each file once, so that what a run hashes is what it compiles whatever is saved meanwhile.
#[derive(Default)]
pub(crate) struct Loader {
    texts: Files,
    binaries: Files,
}

/// Keyed by the string: hashing a `Path` parses it, which is slow unoptimised.
type Files = Mutex<HashMap<std::ffi::OsString, Arc<OnceLock<Loaded>>>>;

impl Loader {
    pub fn text(&self, path: &Path) -> Loaded {
        load(&self.texts, path, |bytes| decode(bytes).map(Content::from_text))
    }

    pub fn binary(&self, path: &Path) -> Loaded {
        load(&self.binaries, path, |bytes| Ok(Content::from_binary(bytes)))
    }
}

fn load(files: &Files, path: &Path, convert: fn(Vec<u8>) -> Result<Content, Diagnostic>) -> Loaded {
    // The map is not locked while a file is read, so that threads can read side by side.
    let file = Arc::clone(lock(files).entry(path.into()).or_default());
    let load = || match read(path) {
        Ok(Some(bytes)) => convert(bytes).map(|content| Some(Arc::new(content))),
        Ok(None) => Ok(None),
        Err(error) => Err(Diagnostic::error(format!("cannot read the file: {error}"))),
    };
    file.get_or_init(|| load().map_err(|error| error.in_file(path.to_string_lossy()))).clone()
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    // Asked before opening, which would wait for ever on a named pipe.
    let size = match path.metadata() {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Ok(metadata) if metadata.is_dir() => return Ok(None),
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    let mut bytes = Vec::with_capacity(size.min(limits::FILE_BYTES) as usize + 1);
    match std::fs::File::open(path) {
        Ok(file) => file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?,
        Err(error) if error.kind() == NotFound => return Ok(None),
        Err(error) => return Err(error),
    };
    if bytes.len() as u64 > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(Some(bytes))
}
