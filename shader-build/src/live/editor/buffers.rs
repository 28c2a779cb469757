//! An editor's unsaved text, in front of the disk.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::source::{Disk, FileSource, Loader};

/// The text of each open file, by its absolute path.
#[derive(Clone, Default)]
pub struct Buffers(pub HashMap<PathBuf, Arc<str>>);

impl Buffers {
    pub(super) fn loader(&self) -> Loader {
        Loader::new(Box::new(self.clone()))
    }

    /// The text at `path`, with the line ends that a compiler sees. Empty if there is none.
    pub fn text(&self, path: &Path) -> String {
        self.loader().text(path).ok().flatten().map(|it| it.text.clone()).unwrap_or_default()
    }
}

impl FileSource for Buffers {
    fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        match self.0.get(path) {
            Some(text) => Ok(Some(text.as_bytes().into())),
            None => Disk.read(path),
        }
    }
}
