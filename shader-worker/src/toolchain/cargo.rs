//! Has Cargo build one part, for this machine and free of the settings of whatever build asks for it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use super::store::PartFiles;
use super::{Jobs, Part, sources};
use crate::hide_console;

const PROFILE: &str = "worker";

/// For GCC and Clang. Hidden functions can be inlined, which saves a twentieth of each compile.
/// GCC's default tuning copies the parser's values with `rep movsq`, which costs another tenth.
/// Neither flag changes a result, or which processors can run the program.
const GLSLANG_FLAGS: &str = match cfg!(target_arch = "x86_64") {
    true => "-fvisibility=hidden -mtune=skylake",
    false => "-fvisibility=hidden",
};

/// The beginnings of variables that describe the user's build, which Cargo or `cc` would apply to ours.
const USERS_SETTINGS: &[&str] = &[
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_",
    "CARGO_UNSTABLE_",
    "CFLAGS",
    "CXXFLAGS",
    "DOCS_RS",
    // They name a jobserver that may be gone. `Jobs` passes on one that is not.
    "CARGO_MAKEFLAGS",
    "MAKEFLAGS",
    "MFLAGS",
];

/// Empty, these also override Cargo's configuration files.
const EMPTIED: &[&str] = &["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"];

/// In a cross build these name the tools for the target. `HOST_CXX` and its kin still count.
const TOOLS: &[&str] = &["AR", "CC", "CXX", "CXXSTDLIB", "RANLIB"];

/// Writes the package, and gives the command that builds it. Its output goes to the part's log.
pub(super) fn prepare(files: &PartFiles, jobs: &Jobs) -> io::Result<Command> {
    let package = files.build_folder();
    fs::create_dir_all(&files.folder)?;
    for (path, text) in sources::FILES {
        let path = package.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&package))?;
        fs::write(path, text)?;
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--color=never", "--target=host-tuple", "--profile", PROFILE]);
    cargo.args(["--features", files.part.name()]);
    cargo.arg("--manifest-path").arg(package.join("Cargo.toml"));
    // Cargo reads the configuration of each folder above its own, and the store may be in a project.
    cargo.current_dir(package.ancestors().last().unwrap_or(&package));
    let names: Vec<_> = env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
    let target = users_target(jobs);
    isolate(&mut cargo, &names, target.is_some_and(|target| target != env!("OWN_TRIPLE")));
    if files.part == Part::Glslang && cfg!(not(target_env = "msvc")) {
        cargo.env("CXXFLAGS", GLSLANG_FLAGS);
    }
    // In the user's own folders it would wait for ever for the Cargo that started us.
    cargo.env("CARGO_TARGET_DIR", package.join("target"));
    cargo.env("CARGO_BUILD_BUILD_DIR", "{workspace-root}/target");
    // A failure is told from the log.
    cargo.env("CARGO_TERM_QUIET", "false").env("CARGO_TERM_VERBOSE", "false");
    cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");
    jobs.limit(&mut cargo);
    let log = File::create(files.log())?;
    cargo.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    hide_console(&mut cargo);
    Ok(cargo)
}

/// What the build that asks is for. A build script has that in a variable, and a macro's rustc in an argument.
fn users_target(jobs: &Jobs) -> Option<OsString> {
    let of_rustc = || env::args_os().skip_while(|argument| argument != "--target").nth(1);
    jobs.jobserver.and_then(|_| env::var_os("TARGET").or_else(of_rustc))
}

fn isolate(cargo: &mut Command, variables: &[String], is_cross_build: bool) {
    for name in variables.iter().map(String::as_str) {
        if USERS_SETTINGS.iter().any(|start| name.starts_with(start))
            || (is_cross_build && TOOLS.contains(&name))
        {
            cargo.env_remove(name);
        }
    }
    cargo.envs(EMPTIED.iter().map(|name| (name, "")));
}

/// The program that a finished build has made.
pub(super) fn built_program(files: &PartFiles) -> io::Result<Vec<u8>> {
    let name = format!("worker{}", env::consts::EXE_SUFFIX);
    fs::read(output_folder(files).ok_or(io::ErrorKind::NotFound)?.join(name))
}

/// How many files of C++ a running build has compiled.
pub(super) fn compiled_files(files: &PartFiles) -> usize {
    let scripts = output_folder(files).map_or(Vec::new(), |folder| entries(&folder.join("build")));
    let outputs = scripts.iter().flat_map(|script| entries(&script.join("out")));
    outputs.filter(|path| path.extension().is_some_and(|extension| extension == "o")).count()
}

/// It is named for the host's triple, which only Cargo knows.
fn output_folder(files: &PartFiles) -> Option<PathBuf> {
    let folders = entries(&files.build_folder().join("target"));
    folders.iter().map(|folder| folder.join(PROFILE)).find(|folder| folder.is_dir())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variables of a build script that do not reach Cargo as they are.
    fn changed(is_cross_build: bool) -> Vec<String> {
        let names = ["CXX", "HOST_CXX", "HOST_CXXFLAGS", "CXXFLAGS_host", "CARGO_HOME", "DOCS_RS"];
        let mut cargo = Command::new("cargo");
        isolate(&mut cargo, &names.map(String::from), is_cross_build);
        let changed = cargo.get_envs().map(|(name, _)| name.to_str().unwrap().to_owned());
        changed.filter(|name| names.contains(&name.as_str())).collect()
    }

    #[test]
    fn only_a_cross_build_loses_its_compiler() {
        assert_eq!(changed(false), ["CXXFLAGS_host", "DOCS_RS"]);
        assert_eq!(changed(true), ["CXX", "CXXFLAGS_host", "DOCS_RS"]);
    }
}
