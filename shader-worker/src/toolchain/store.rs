//! The folder in which a user's shared compilers lie, and the check that one is whole.
//!
//! ```text
//! .glslang.lock                             held while that part is installed or removed
//! .glslang.build/                           its package, while it is built
//! compilers-VERSION-SOURCE-ARCH-OS/glslang  the program
//!     glslang.blake3                        its digest, written last
//!     glslang.log                           what Cargo said of its build
//! ```

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use etcetera::BaseStrategy as _;

use super::Part;
use crate::{retry_on_sharing_violation, write_atomically};

pub(super) const VARIABLE: &str = "SHADER_TOOLCHAIN_DIR";
const PREFIX: &str = "compilers-";

#[derive(Clone, Debug)]
pub(super) struct PartFiles {
    pub part: Part,
    /// The folder of one version of the compilers.
    pub folder: PathBuf,
}

/// A part that lies in the store.
#[derive(Clone, Debug)]
pub struct Installed {
    /// Which one it is.
    pub part: Part,
    /// The program.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// Whether it is for this version of shader-build, and this kind of machine.
    pub is_current: bool,
    /// Whether it passes its check. One that does not is built again when it is needed.
    pub is_intact: bool,
}

/// The folder that the variable names, or else the user's own.
pub(super) fn location() -> Option<PathBuf> {
    if let Some(given) = env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
        return std::path::absolute(given).ok();
    }
    let home = etcetera::base_strategy::choose_native_strategy().ok()?;
    // The data folder of Windows roams from one machine to the next.
    let parent = if cfg!(windows) { home.cache_dir() } else { home.data_dir() };
    Some(parent.join("shader-build-toolchain"))
}

/// The folders of all versions in `store`. Nothing else in it is ours.
pub(super) fn versions(store: &Path) -> Vec<PathBuf> {
    let is_digest = |word: &str| word.len() == 16 && word.bytes().all(|it| it.is_ascii_hexdigit());
    let is_ours = |name: &str| name.starts_with(PREFIX) && name.split('-').any(is_digest);
    let entries = fs::read_dir(store).into_iter().flatten().flatten();
    let ours = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
    let mut folders: Vec<_> = ours.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

/// Opens the file whose lock guards `part`. It is never removed, or two could lock different files.
pub(super) fn open_lock(store: &Path, part: Part) -> io::Result<File> {
    fs::create_dir_all(store)?;
    let path = store.join(format!(".{}.lock", part.name()));
    File::options().create(true).write(true).truncate(false).open(path)
}

impl PartFiles {
    /// A home can be mounted on machines of several kinds, so the name tells those apart too.
    pub fn current(store: &Path, part: Part) -> Self {
        let (version, source) = (env!("CARGO_PKG_VERSION"), env!("SHARED_SOURCE"));
        let name = format!("{PREFIX}{version}-{source}-{}-{}", env::consts::ARCH, env::consts::OS);
        Self { part, folder: store.join(name) }
    }

    pub fn program(&self) -> PathBuf {
        self.file(env::consts::EXE_SUFFIX)
    }

    pub fn log(&self) -> PathBuf {
        self.file(".log")
    }

    pub fn build_folder(&self) -> PathBuf {
        // Not in the version's folder, where the C++ compiler's paths would be too long for Windows.
        self.folder.with_file_name(format!(".{}.build", self.part.name()))
    }

    fn file(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}{ending}", self.part.name()))
    }

    /// It covers the names too, so that the files of another part or version do not pass.
    fn start_digest(&self) -> blake3::Hasher {
        let version = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{version}/{}\0", self.part.name()).as_bytes());
        hasher
    }

    /// Whether the program is the one that [`Self::store`] wrote, and may be run.
    pub fn is_intact(&self) -> bool {
        let check = || {
            let (program, digest) = (self.program(), self.file(".blake3"));
            // Opening a pipe would never return.
            if !(is_program(&program) && digest.is_file()) {
                return Ok(false);
            }
            let found = self.start_digest().update_reader(File::open(program)?)?.finalize();
            io::Result::Ok(fs::read(digest)? == found.to_hex().as_bytes())
        };
        check().unwrap_or(false)
    }

    /// The caller holds the lock.
    pub fn store(&self, program: &[u8]) -> io::Result<()> {
        let digest = self.start_digest().update(program).finalize();
        write_atomically(&self.program(), program, true)?;
        write_atomically(&self.file(".blake3"), digest.to_hex().as_bytes(), false)
    }

    /// Removes all that there is of the part. The caller holds the lock.
    pub fn remove(&self) -> io::Result<()> {
        [self.file(".blake3"), self.program(), self.log(), self.build_folder()]
            .iter()
            .try_for_each(|path| remove(path))
    }

    pub fn describe(&self, store: &Path) -> Option<Installed> {
        Some(Installed {
            part: self.part,
            bytes: self.program().metadata().ok()?.len(),
            path: self.program(),
            is_current: self.folder == Self::current(store, self.part).folder,
            is_intact: self.is_intact(),
        })
    }
}

/// Removes a file or a folder, if there is one.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(it) if it.is_dir() => retry_on_sharing_violation(&|| fs::remove_dir_all(path)),
        Ok(_) => retry_on_sharing_violation(&|| fs::remove_file(path)),
        Err(_) => Ok(()),
    }
}

/// Archives and CI caches can lose the bit that lets a file run.
fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
