//! Writing files so that no reader sees half of one, and spelling paths.

use std::hash::{BuildHasher, RandomState};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use shader_worker::patiently;

use crate::Diagnostic;

/// Puts `bytes` at `path` by a rename, making the folders above it.
pub(crate) fn publish(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unique = RandomState::new().hash_one(std::process::id());
    let draft = path.with_file_name(format!(".{unique:016x}.tmp"));
    let mut written = fs::write(&draft, bytes);
    if let (Err(error), Some(folder)) = (&written, path.parent())
        && error.kind() == io::ErrorKind::NotFound
    {
        written = fs::create_dir_all(folder).and_then(|()| fs::write(&draft, bytes));
    }
    written
        .and_then(|()| patiently(&|| fs::rename(&draft, path)))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Removes a file that must not pass for current.
pub fn remove_file(path: &Path) -> io::Result<()> {
    patiently(&|| fs::remove_file(path))
}

/// Leaves a file that is already right alone, so that nothing is rebuilt for its timestamp.
pub(crate) fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    publish(path, bytes).map_err(|error| io_error("write", path, &error))
}

pub(crate) fn io_error(verb: &str, path: &Path, error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot {verb} `{}`: {error}", path.display()))
}

/// `path` with `/` between its parts, as names are spelled on every system.
pub(crate) fn with_slashes(path: &Path) -> Option<String> {
    let text = path.to_str()?;
    Some(if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}

/// An absolute form of `path` that keeps its symlinks and takes `/` and `..` when joined.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // Windows reads verbatim paths literally, and editors and compilers stumble on them.
    match path.to_str().filter(|_| cfg!(windows)).and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) => {
            rest.strip_prefix(r"UNC\").map_or(rest.into(), |share| format!(r"\\{share}").into())
        }
        None => path,
    }
}

/// `path` without `.`, and without each `..` that does not follow a symlink.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && tidy.file_name().is_some() && !tidy.is_symlink() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// A module as files hold it.
pub(crate) fn little_endian(words: &[u32]) -> Vec<u8> {
    if cfg!(target_endian = "little") {
        bytemuck::cast_slice(words).to_vec()
    } else {
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}
