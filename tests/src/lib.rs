//! What the end-to-end tests share.

pub mod browser;
pub mod editor;
mod embed;
mod port;
#[cfg(target_os = "linux")]
pub mod process;
mod project;
mod server;
pub mod vulkan;

use std::path::{Path, PathBuf};

pub use embed::embed;
pub use port::ReservedPort;
pub use project::{Project, Run};
pub use server::Server;

/// The root of this checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are a workspace member")
}

/// The folder of one case under `tests/cases`.
pub fn case(name: &str) -> PathBuf {
    checkout().join("tests/cases").join(name)
}

/// The folder that `variable` names, for an ignored test that needs outside files.
pub fn folder_from(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable} to run this test")).into()
}

/// The files at any depth below `folder`, sorted. Empty if there is no such folder.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// Returns once `is_so` holds. Only a hang takes as long as it waits.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_so() {
        assert!(started.elapsed().as_secs() < 120, "waited in vain until {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// A shader whose macro doubles itself 40 times, so that no compiler gets to its end.
pub fn bomb(seed: &str) -> String {
    let doublings: String =
        (1..=40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    format!("#version 450\n#define M0 {seed}\n{doublings}void main() {{ float x; M40 }}")
}
