//! Turns settings into jobs: which files are shaders, and with what options each is compiled.

mod discover;
pub(crate) mod identify;
mod pipelines;
mod planner;
mod unit;
mod variants;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use unit::STAGE_HELP;
pub(crate) use variants::describe as describe_variant;

use crate::options::{CompileOptions, RustOptions, Variant};
use crate::settings::Settings;
use crate::source::{Inputs, Loader, SearchPath};
use crate::stored::stored_structs;
use crate::{Diagnostic, Stage, files};

/// A folder of shaders and their settings: a Cargo package, or a path given to the command.
#[derive(Clone, Debug)]
pub struct Package {
    /// The folder from which names start. Absolute.
    pub root: PathBuf,
    /// The settings.
    pub settings: Settings,
    /// The header folders of dependencies that only Cargo can find, by crate name.
    pub libraries: BTreeMap<String, String>,
    /// Whether `root` holds a `Cargo.toml` that the settings came from.
    pub has_manifest: bool,
}

impl Package {
    /// Reads the package whose `Cargo.toml` is in `root`.
    pub fn open(root: &Path) -> Result<Self, Vec<Diagnostic>> {
        let root = files::absolute(root);
        let manifest = root.join("Cargo.toml");
        let text = std::fs::read_to_string(&manifest)
            .map_err(|error| files::io_error("read", &manifest, &error))?;
        let settings = Settings::from_manifest(&manifest, &text)?;
        Ok(Self { root, settings, libraries: BTreeMap::new(), has_manifest: true })
    }

    /// The package whose shader folder holds `path`, or else the folder of `path` alone. The name of
    /// `path` in it comes too.
    pub fn around(path: &Path) -> Result<(Self, String), Vec<Diagnostic>> {
        let path = files::tidy(&files::absolute(path));
        let metadata = path.metadata().map_err(|error| files::io_error("read", &path, &error))?;
        let folder = if metadata.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let enclosing = folder.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
        let package = (enclosing.map(Self::open).transpose()?)
            .filter(|package| {
                path.starts_with(files::tidy(&package.root.join(package.settings.dir())))
            })
            .unwrap_or_else(|| {
                let settings = Settings { dir: Some(String::new()), ..Settings::default() };
                Self {
                    root: folder.to_owned(),
                    settings,
                    libraries: BTreeMap::new(),
                    has_manifest: false,
                }
            });
        let name = path.strip_prefix(&package.root).ok().and_then(files::with_slashes);
        Ok((package, name.ok_or_else(|| discover::not_unicode(&path))?))
    }
}

/// Which shaders of a package are wanted.
#[derive(Clone, Debug)]
pub enum Selection {
    /// All under the shader folder, with their pipelines and constants.
    All,
    /// A file, or all in a folder, by its name in the package.
    Path(String),
    /// One file for `include_shader!`, by its name in the package.
    File {
        /// The name.
        name: String,
        /// Whether it is linked with the other stages of its pipelines.
        linked: bool,
    },
    /// Text for `include_shader!`.
    Inline(String),
}

/// Which of the `debug` and `release` tables apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// `debug`.
    Debug,
    /// `release`.
    Release,
    /// What is vendored for a debug build: its defines, and a release build's optimisation.
    VendoredDebug,
}

/// What is to be built, with the sources as they were when that was decided.
#[derive(Default)]
pub struct Plan {
    pub(crate) groups: Vec<Group>,
    pub(crate) loader: Loader,
    /// Files that define `main` but have no stage, by path.
    pub(crate) stageless: Vec<PathBuf>,
    /// The output names of files that had an error before they became jobs.
    pub(crate) refused_outputs: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) inputs: Inputs,
    /// It is for `cargo shader vendor`: jobs record their options even if nothing is vendored yet.
    pub(crate) vendoring: bool,
    /// Vendored results are passed over.
    pub(crate) ignores_vendored: bool,
}

/// Units that pipelines connect. Most are one unit with one job.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub root: PathBuf,
    pub has_manifest: bool,
    pub units: Vec<Unit>,
    pub pipelines: Vec<Pipeline>,
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Pipeline {
    pub name: String,
    /// For each stage, its jobs, numbered through all the group's units.
    pub stages: Vec<Vec<usize>>,
}

/// One file, which becomes one Rust module.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Unit {
    /// The source's name.
    pub name: String,
    /// Its path below the shader folder, which rules and pipelines go by.
    pub label: String,
    /// Its path below what was asked for, which output files go by.
    pub output: String,
    pub module: Vec<String>,
    /// The text, if it comes from no file.
    pub inline: Option<String>,
    /// A header whose constants are wanted, and not a shader.
    pub is_constants: bool,
    /// False if it is here only because a wanted unit depends on it.
    pub wanted: bool,
    pub search: SearchPath,
    pub rust: RustOptions,
    pub jobs: Vec<Job>,
}

/// One entry point of one variant, which becomes one SPIR-V module.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Job {
    /// `None` for a file whose only entry point is `main`.
    pub entry: Option<String>,
    /// `None` for SPIR-V input and for constants.
    pub stage: Option<Stage>,
    pub variant: Variant,
    /// Each axis of the unit with each of its words, in order.
    pub variant_words: Vec<(String, String)>,
    pub options: CompileOptions,
    pub time_limit_seconds: u64,
    /// The options that the user set, which a vendored result must match. Empty if nothing is vendored.
    pub explicit: BTreeMap<String, String>,
}

stored_structs! {
    Group { has_manifest, units, pipelines; skip root }
    Pipeline { name, stages }
    Unit { name, label, output, module, inline, is_constants, wanted, search, rust, jobs }
    Job { entry, stage, variant, variant_words, options, time_limit_seconds, explicit }
}

impl Job {
    pub fn entry_name(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    pub fn time_limit(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.time_limit_seconds)
    }
}

impl Unit {
    /// A job as messages name it: `post/bloom.hlsl:ps_main (HDR = true)`.
    pub fn describe(&self, job: &Job) -> String {
        let entry = job.entry.as_ref().map_or(String::new(), |entry| format!(":{entry}"));
        let variant = if job.variant.is_empty() {
            String::new()
        } else {
            format!(" ({})", describe_variant(&job.variant))
        };
        format!("{}{entry}{variant}", self.output)
    }
}
