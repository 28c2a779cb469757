//! What planning gives: groups of units, and the jobs of each unit.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Coverage;
use super::variants::describe as describe_variant;
use crate::model::{Diagnostic, Emit, Stage, Variant};
use crate::settings::{CompileOptions, RustOptions};
use crate::source::{Inputs, Loader, SearchPath};
use crate::spirv::link::Pipeline;

/// What is to be built, with the sources as they were when that was decided.
#[derive(Default)]
pub struct Plan {
    pub(crate) groups: Vec<Group>,
    pub(crate) coverage: Vec<Coverage>,
    pub(crate) loader: Loader,
    /// Files that were taken for headers and may be shaders, each with the warning to give if no shader
    /// includes it.
    pub(crate) stageless: Vec<(PathBuf, Diagnostic)>,
    /// The output names of files that had an error before they became jobs.
    pub(crate) refused_outputs: Vec<String>,
    /// The crates that the packages' Rust can name.
    pub(crate) crates: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) inputs: Inputs,
    /// The plan is for `cargo shader vendor`, so jobs record their options even if nothing is vendored yet.
    pub(crate) vendoring: bool,
    /// Vendored results are passed over.
    pub(crate) ignores_vendored: bool,
    /// It holds only some of the jobs, so no setting can be called idle.
    pub(crate) is_shard: bool,
}

/// Units that pipelines connect. Most are one unit with one job.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct Group {
    #[serde(skip)]
    pub root: PathBuf,
    /// Which of its plan's selections it comes from. Shared sets hold within one.
    #[serde(skip)]
    pub selection: usize,
    pub has_manifest: bool,
    pub units: Vec<Unit>,
    pub pipelines: Vec<Pipeline>,
}

/// One file, which becomes one Rust module.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct Unit {
    /// The source's name.
    pub name: String,
    /// Its path below the shader folder, which rules and pipelines go by.
    pub label: String,
    /// Its path below what was asked for, which output files go by.
    pub output: String,
    /// The `name` setting.
    pub module_name: Option<String>,
    /// The text, if it comes from no file.
    pub inline: Option<String>,
    pub kind: UnitKind,
    /// The pipeline with defines of its own that this copy of a file is compiled for.
    pub pipeline: Option<String>,
    /// The shared sets that a header declares, or whose `match` names a shader.
    pub sets: Vec<PlannedSet>,
    /// False if it is here only because a wanted unit depends on it.
    pub wanted: bool,
    pub search: SearchPath,
    pub rust: RustOptions,
    /// The languages that each job is translated into, each once and in a fixed order.
    pub emit: Vec<Emit>,
    /// `None` unless its text has a say in its stages and entry points.
    pub marked: Option<EntrySettings>,
    pub jobs: Vec<Job>,
}

/// One entry of the `sets` setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct PlannedSet {
    pub name: String,
    pub number: u32,
    /// `None` for all.
    pub stages: Option<Vec<Stage>>,
}

/// What a file's name and settings say of its entry points.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct EntrySettings {
    pub stage: Option<Stage>,
    /// The `entry-points` setting.
    pub listed: Option<Vec<(String, Option<Stage>)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum UnitKind {
    /// Each of its jobs gives a module.
    Shader,
    /// A header in the `constants` setting. Its one job gives values, and it is a group by itself.
    Constants,
    /// A header in the `sets` setting. Its one job gives a module that only declares, and is not
    /// shipped. It is a group by itself.
    Sets,
}

/// One entry point of one variant, which becomes one SPIR-V module.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct Job {
    /// `None` for a file whose only entry point is `main`.
    pub entry: Option<String>,
    /// `None` for SPIR-V input and for constants.
    pub stage: Option<Stage>,
    /// Whether it is only what `#pragma stage` gives its stage of the file. `entry` is then that stage's name.
    pub is_section: bool,
    pub variant: Variant,
    /// Each axis of the unit with each of its words, in order.
    pub variant_words: Vec<(String, String)>,
    pub options: CompileOptions,
    /// Whether the shared compilers may stand in for features that are off. It changes no result.
    pub is_shared: bool,
    pub time_limit_seconds: u64,
    /// The options that the user set, which a vendored result must match. Incomplete if nothing is vendored.
    pub explicit: BTreeMap<String, String>,
}

impl Job {
    /// The name of its function.
    pub fn entry_name(&self) -> &str {
        self.entry.as_deref().filter(|_| !self.is_section).unwrap_or("main")
    }

    /// The name by which a pipeline lists it.
    pub fn listed_name(&self) -> &str {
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
        let purpose = match &self.pipeline {
            Some(pipeline) => format!(" for {pipeline}"),
            None if self.kind == UnitKind::Sets => " for its sets".into(),
            None => String::new(),
        };
        format!("{}{entry}{variant}{purpose}", self.output)
    }
}
