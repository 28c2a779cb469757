//! The command line.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use shader_build::internal::{Entry, Package, Part, Profile, Reach, Value};

use crate::{Failure, wrong_call};

/// Builds GLSL, HLSL and WGSL into SPIR-V and exact Rust types.
#[derive(Parser)]
#[command(name = "cargo-shader", bin_name = "cargo shader", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Say for each shader whether it was a cache hit, and if not, why
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Print only errors and warnings
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// How to show errors and warnings
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MessageFormat {
    /// With the line of the source
    Human,
    /// file:line:column: error: text
    Short,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile shaders, and write their SPIR-V and Rust
    Build {
        #[command(flatten)]
        shaders: Shaders,
        /// Write DIR/<path below PATH>.spv, its translations and DIR/shaders.rs; without it, only fill the cache
        #[arg(short, long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Do only part I of N, to fill a team's cache from several machines; it writes no Rust
        #[arg(long, value_name = "I/N", value_parser = shard)]
        shard: Option<(usize, usize)>,
    },
    /// Compile shaders, and report their errors
    Check {
        #[command(flatten)]
        shaders: Shaders,
        /// Print one JSON object a line, for editors
        #[arg(long)]
        json: bool,
    },
    /// Show the interface of a source or a .spv file
    Reflect {
        file: PathBuf,
        #[command(flatten)]
        flags: Flags,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Build again whenever a shader, a header or the settings change
    Watch {
        #[command(flatten)]
        shaders: Shaders,
        /// Keep DIR as `build --out DIR` would write it
        #[arg(short, long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
        /// Read the files this often, for mounts that deliver no file events
        #[arg(long, value_name = "MILLISECONDS", value_parser = clap::value_parser!(u64).range(1..))]
        poll: Option<u64>,
        #[command(flatten)]
        serving: Serving,
    },
    /// Run a language server on standard input and output
    Lsp {
        /// Some editors pass this, and there is no other way to talk
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Store the compiled shaders in the package, so that it builds without a compiler
    Vendor {
        #[command(flatten)]
        packages: Packages,
        /// How many shaders to compile at once [default: one for each core]
        #[arg(short, long, value_name = "N")]
        jobs: Option<NonZero<usize>>,
        /// Write nothing, and fail if anything is out of date
        #[arg(long)]
        check: bool,
        /// Also replace results that are up to date, as after an upgrade of the compiler
        #[arg(long)]
        force: bool,
    },
    /// Show or empty the cache
    Cache {
        #[command(subcommand)]
        action: Option<CacheAction>,
        /// Print JSON
        #[arg(long, global = true)]
        json: bool,
    },
    /// Install, list or remove the compilers that all projects share
    Toolchain {
        #[command(subcommand)]
        action: Option<ToolchainAction>,
        /// Print JSON
        #[arg(long, global = true)]
        json: bool,
    },
    /// Make a project from a template
    New {
        /// The new folder, whose name the package takes
        name: PathBuf,
        #[arg(short, long, value_name = "T")]
        template: Template,
        #[command(flatten)]
        origin: Origin,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Template {
    /// A Vulkan renderer on ash, with hot reload
    Ash,
    /// A wgpu program, with hot reload
    Wgpu,
    /// A library with vendored shaders
    Library,
}

#[derive(Args)]
pub struct Serving {
    /// Send reloads to programs that have the `remote` feature [default: 127.0.0.1:8741]
    #[arg(long, value_name = "ADDRESS", conflicts_with = "paths")]
    pub serve: Option<Option<String>>,
    /// What programs must show, which any address but loopback needs [env: SHADER_RELOAD_TOKEN]
    #[arg(long, value_name = "SECRET", requires = "serve")]
    pub token: Option<String>,
    /// Also serve pages from ORIGIN, like http://192.168.1.5:8000. Those from loopback are served
    #[arg(long, value_name = "ORIGIN", requires = "serve")]
    pub allow_origin: Vec<String>,
}

/// Where a new project takes our crates from.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Origin {
    /// Take shader-build's crates from this git repository
    #[arg(long, value_name = "URL")]
    pub git: Option<String>,
    /// Take them from this checkout
    #[arg(long, value_name = "DIR")]
    pub path: Option<PathBuf>,
}

#[derive(Clone, Copy, Subcommand)]
pub enum CacheAction {
    /// Show where the cache is and what it holds (the default)
    Stats,
    /// Empty the cache
    Clean,
}

#[derive(Subcommand)]
pub enum ToolchainAction {
    /// Build them now, and not when a shader first needs one
    Install {
        /// glslang, spirv-tools or spirv-cross [default: all three]
        #[arg(value_name = "PART", value_parser = part)]
        parts: Vec<Part>,
        /// How many files of C++ to compile at once [default: one for each core]
        #[arg(short, long, value_name = "N")]
        jobs: Option<NonZero<usize>>,
    },
    /// Show where they are, and which there are (the default)
    List,
    /// Remove those of every version
    Clean,
}

fn part(name: &str) -> Result<Part, String> {
    let found = Part::ALL.into_iter().find(|part| part.name() == name);
    found.ok_or_else(|| format!("expected one of: {}", Part::ALL.map(Part::name).join(", ")))
}

/// The shard's number, from 1, and how many there are.
fn shard(text: &str) -> Result<(usize, usize), String> {
    const MOST: usize = 10_000;
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers
        .filter(|&(number, count)| (1..=count).contains(&number) && count <= MOST)
        .ok_or_else(|| format!("write it like `2/8`, with I from 1 to N, and N at most {MOST}"))
}

#[derive(Args)]
pub struct Shaders {
    /// Shaders, or folders of them [default: the current package or workspace]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "workspace", "manifest_path"])]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub packages: Packages,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub struct Packages {
    /// Work on this package
    #[arg(short, long, value_name = "NAME")]
    pub package: Vec<String>,
    /// Work on every package of the workspace
    #[arg(long, conflicts_with = "package")]
    pub workspace: bool,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

/// Settings from the command line, which win over a package's own.
#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// Look for includes in this folder
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro, as 1 if no value is given
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// vulkan1.0 to vulkan1.4, opengl4.5 or wgpu [default: vulkan1.2]
    #[arg(long)]
    target: Option<String>,
    /// With `--target wgpu`: vulkan, metal, dx12, webgpu or webgl2; may be repeated
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,
    /// Also translate into wgsl, msl, hlsl, glsl330 or glsl300es; may be repeated
    #[arg(long, value_name = "LANGUAGE")]
    emit: Vec<String>,
    /// glsl, hlsl, wgsl or slang, for files whose extension does not say
    #[arg(long)]
    language: Option<String>,
    /// vertex, fragment, compute, ...
    #[arg(long)]
    stage: Option<String>,
    /// An entry point; may be repeated
    #[arg(long, value_name = "NAME[=STAGE]")]
    entry: Vec<String>,
    /// bundled, shared, glslc, dxc or slangc
    #[arg(long)]
    compiler: Option<String>,
    /// none, size or performance
    #[arg(long, value_name = "LEVEL")]
    optimize: Option<String>,
    /// Validate each module
    #[arg(long)]
    validate: bool,
    /// Put sources and line numbers into the modules; with =full, scopes and variables too
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = ["true", "false", "full"])]
    debug_info: Option<String>,
    /// Give free bindings and locations to whatever has none
    #[arg(long)]
    auto_bind: bool,
    /// Use glslang's relaxed Vulkan rules
    #[arg(long)]
    relaxed: bool,
    /// Use a package's `release` settings and not its `debug` ones
    #[arg(long)]
    release: bool,
}

impl Flags {
    pub fn profile(&self) -> Profile {
        if self.release { Profile::Release } else { Profile::Debug }
    }

    /// Lays the flags over a package's settings.
    pub fn apply_to(&self, package: &mut Package) -> Result<(), Failure> {
        package
            .settings
            .override_with(&self.settings()?, Reach::Command)
            .map_err(Failure::WrongCall)
    }

    /// The flags as the manifest would spell them, so that one reader checks both.
    fn settings(&self) -> Result<Vec<Entry>, Failure> {
        let words = [
            ("target", &self.target),
            ("language", &self.language),
            ("stage", &self.stage),
            ("compiler", &self.compiler),
            ("optimize", &self.optimize),
        ];
        let switches =
            [("validate", self.validate), ("auto-bind", self.auto_bind), ("relaxed", self.relaxed)];

        let mut entries: Vec<_> = words
            .iter()
            .filter_map(|(key, word)| Some(Entry::new(*key, word.as_deref()?.into())))
            .collect();
        entries.extend(
            switches
                .iter()
                .filter(|(_, on)| *on)
                .map(|(key, _)| Entry::new(*key, Value::Bool(true))),
        );
        if let Some(level) = self.debug_info.as_deref() {
            entries.push(Entry::new("debug-info", level.parse().map_or(level.into(), Value::Bool)));
        }
        if !self.backend.is_empty() {
            let words = self.backend.iter().map(|word| word.as_str().into());
            entries.push(Entry::new("backends", Value::List(words.collect())));
        }
        for define in &self.define {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            entries.push(Entry::new("defines", Value::Table(vec![Entry::new(name, value.into())])));
        }
        for folder in &self.include {
            let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.clone());
            entries.push(Entry::new("include", Value::Text(folder.to_string_lossy().into())));
        }
        if !self.emit.is_empty() {
            let languages = self.emit.iter().map(|word| word.as_str().into());
            entries.push(Entry::new("emit", Value::List(languages.collect())));
        }
        if !self.entry.is_empty() {
            entries.push(Entry::new("entry-points", self.entry_points()?));
        }
        Ok(entries)
    }

    /// A list of names, or a table of them all if any has a stage.
    fn entry_points(&self) -> Result<Value, Failure> {
        if self.entry.iter().all(|entry| !entry.contains('=')) {
            return Ok(Value::List(self.entry.iter().map(|name| name.as_str().into()).collect()));
        }
        let with_stage = |entry: &String| {
            let by_flag = self.stage.as_deref().map(|stage| (entry.as_str(), stage));
            let (name, stage) = entry.split_once('=').or(by_flag).ok_or_else(|| {
                wrong_call(format!(
                    "`--entry {entry}` needs a stage, since another `--entry` has one: write `{entry}=STAGE`"
                ))
            })?;
            Ok(Entry::new(name, stage.into()))
        };
        self.entry.iter().map(with_stage).collect::<Result<_, _>>().map(Value::Table)
    }
}
