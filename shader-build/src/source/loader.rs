//! The one loader that reads every source and include.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use super::{Content, decode};
use crate::model::Diagnostic;
use crate::support::{limits, lock};

/// Where the bytes of sources come from: the disk, or an editor's buffers in front of it.
pub(crate) trait FileSource: Send + Sync {
    /// `None` means that there is no such file.
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>>;
}

/// `None` means that there is no such file.
type Loaded = Result<Option<Arc<Content>>, Diagnostic>;

/// Reads each file once, so that what a build hashes is what it compiles whatever is saved meanwhile.
pub(crate) struct Loader {
    files: Box<dyn FileSource>,
    /// By path, and whether it is text. Hashing a `Path` would parse it, which is slow unoptimised.
    loaded: Mutex<HashMap<(std::ffi::OsString, bool), SharedLoad>>,
}

type SharedLoad = Arc<OnceLock<Loaded>>;

impl Default for Loader {
    fn default() -> Self {
        Self::new(Box::new(Disk))
    }
}

impl Loader {
    pub fn new(files: Box<dyn FileSource>) -> Self {
        Self { files, loaded: Mutex::default() }
    }

    pub fn text(&self, path: &Path) -> Loaded {
        self.load(path, true)
    }

    pub fn binary(&self, path: &Path) -> Loaded {
        self.load(path, false)
    }

    fn load(&self, path: &Path, is_text: bool) -> Loaded {
        // The map is not locked while a file is read, so that threads can read side by side.
        let file = Arc::clone(lock(&self.loaded).entry((path.into(), is_text)).or_default());
        let load = || match self.files.read(path) {
            Ok(Some(bytes)) if is_text => Ok(Some(Arc::new(Content::from_text(decode(bytes)?)))),
            Ok(bytes) => Ok(bytes.map(|bytes| Arc::new(Content::from_binary(bytes)))),
            Err(error) => Err(Diagnostic::error(format!("cannot read the file: {error}"))),
        };
        file.get_or_init(|| load().map_err(|error| error.in_file(path.to_string_lossy()))).clone()
    }
}

pub(crate) struct Disk;

impl FileSource for Disk {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        shader_worker::retry_on_sharing_violation(&|| Self::read_once(path))
    }
}

impl Disk {
    fn read_once(path: &Path) -> io::Result<Option<Vec<u8>>> {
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
}
