//! A throw-away package outside the checkout, with a shader cache of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::checkout;

/// The workspace's own profile, so that what it has built, C++ included, is reused.
const PROFILE: &str = r#"
[profile.dev]
debug = "line-tables-only"
[profile.dev.package."*"]
debug = false
[profile.dev.package.glslang-sys]
opt-level = 2
debug = false
[profile.release.package.glslang-sys]
opt-level = 2
"#;

/// A temporary folder that holds a package and its cache.
pub struct Project {
    folder: tempfile::TempDir,
}

/// What a finished command did.
#[derive(Debug)]
pub struct Run {
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Project {
    /// An empty folder.
    pub fn empty() -> Self {
        // On macOS it is behind a link, and programs would print its other name.
        let parent = std::env::temp_dir();
        let parent = if cfg!(unix) { parent.canonicalize().unwrap() } else { parent };
        let project = Self { folder: tempfile::tempdir_in(parent).unwrap() };
        fs::create_dir(project.root()).unwrap();
        project
    }

    /// A package whose manifest goes on with `manifest`, in which `$ROOT` stands for the checkout.
    ///
    /// All projects share one target folder, so `name` must be unique among the tests.
    pub fn package(name: &str, manifest: &str) -> Self {
        let project = Self::empty();
        project.set_manifest(name, manifest);
        fs::copy(checkout().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    /// A copy of a case under `tests/faults`, which is a package if it has a `manifest.toml`.
    pub fn fault(path: &str) -> Self {
        let project = Self::empty();
        project.copy(&checkout().join("tests/faults").join(path), "");
        if fs::rename(project.path("manifest.toml"), project.path("Cargo.toml")).is_ok() {
            project.write("src/lib.rs", "");
        }
        project
    }

    /// Replaces the manifest, as [`Project::package`] writes it.
    pub fn set_manifest(&self, name: &str, manifest: &str) {
        let manifest = manifest.replace("$ROOT", &checkout().to_str().unwrap().replace('\\', "/"));
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"");
        self.write("Cargo.toml", format!("{package}\n{manifest}\n{PROFILE}"));
    }

    /// The package's folder.
    pub fn root(&self) -> PathBuf {
        self.folder.path().join("package")
    }

    /// The shader cache that commands of this project use.
    pub fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    /// The store of shared compilers that they use.
    pub fn toolchain(&self) -> PathBuf {
        self.folder.path().join("toolchain")
    }

    /// A path below the package's folder.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root().join(relative)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Reads a text file.
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Copies everything in `from` into the folder `relative`.
    pub fn copy(&self, from: &Path, relative: impl AsRef<Path>) -> &Self {
        for entry in fs::read_dir(from).unwrap() {
            let entry = entry.unwrap();
            let to = relative.as_ref().join(entry.file_name());
            if entry.path().is_dir() {
                self.copy(&entry.path(), to);
            } else {
                self.write(to, fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// Runs git in the folder `relative`, with `words` split at spaces.
    pub fn git(&self, relative: &str, words: &str) {
        let settings = "-c user.name=tests -c user.email=tests@example.com -c commit.gpgsign=false";
        let mut git = self.command("git");
        git.current_dir(self.path(relative)).args(settings.split(' ')).args(words.split(' '));
        Run::of(&mut git).success();
    }

    /// Makes a git repository of the folder `relative`, and gives its URL.
    pub fn commit_all(&self, relative: &str) -> String {
        for words in ["init -q", "add .", "commit -qm all"] {
            self.git(relative, words);
        }
        let folder = self.path(relative);
        format!("file:///{}", folder.to_str().unwrap().replace('\\', "/").trim_matches('/'))
    }

    /// The target folder that all projects share: the workspace's own.
    pub fn target_dir() -> PathBuf {
        // Tests run from `<target>/<profile>/deps`.
        std::env::current_exe().unwrap().ancestors().nth(3).unwrap().into()
    }

    /// A command that runs in the package, with its cache.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root());
        command.env("SHADER_CACHE_DIR", self.cache()).env_remove("SHADER_CACHE");
        command.env("SHADER_TOOLCHAIN_DIR", self.toolchain()).env_remove("SHADER_REMOTE_CACHE");
        command.env("CARGO_TARGET_DIR", Self::target_dir()).env("CARGO_TERM_COLOR", "never");
        command
    }

    /// Runs Cargo.
    pub fn cargo(&self, args: &[&str]) -> Run {
        Run::of(self.command(env!("CARGO")).args(args))
    }

    /// The `cargo shader` command. Only integration tests have it.
    pub fn shader_command(&self) -> Command {
        let program = std::env::var_os("CARGO_BIN_EXE_shader-cli").expect("run through Cargo");
        self.command(program)
    }

    /// Runs `cargo shader`.
    pub fn shader(&self, args: &[&str]) -> Run {
        Run::of(self.shader_command().args(args))
    }
}

impl Run {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Asserts that the command succeeded.
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.status, Some(0), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the command failed, and not by a panic.
    #[track_caller]
    pub fn failure(self) -> Self {
        assert!(matches!(self.status, Some(1..)), "{}\n{}", self.stdout, self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        self
    }

    /// Asserts that the command printed `text`, on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the command did not print `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(!said, "{text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The shaders that a verbose build says it compiled, sorted.
    pub fn compiled(&self) -> Vec<&str> {
        let lines = self
            .stderr
            .lines()
            .map(|line| line.split_once("@0.1.0: ").map_or(line, |(_, rest)| rest));
        let mut names: Vec<_> =
            lines.filter_map(|line| line.strip_prefix("compiled ")?.split(": ").next()).collect();
        names.sort_unstable();
        names
    }
}
