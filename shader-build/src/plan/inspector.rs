//! What planning must know of a file's text, and the trait through which it asks.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Job, Unit};
use crate::model::{Diagnostic, Stage};
use crate::source::{Inputs, Loader, Source};

/// What a file's text says of its stage and entry points.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EntryMarks {
    /// The stage of `#pragma shader_stage(..)`, or why it is none.
    pub stage: Option<Result<Stage, Diagnostic>>,
    /// The functions that attributes mark, each with its stage if they give one.
    pub entry_points: Vec<(String, Option<Stage>)>,
    pub defines_main: bool,
    /// Why there may be marks that could not be found.
    pub doubt: Option<Diagnostic>,
}

/// A file whose text must be read to plan it.
pub(crate) struct InspectedFile<'a> {
    /// The package's folder.
    pub root: &'a Path,
    pub has_manifest: bool,
    pub loader: &'a Loader,
    /// Its jobs are not made yet.
    pub unit: &'a Unit,
    pub source: Source,
    /// The macros that its variants and presets set.
    pub varying: Vec<&'a str>,
}

/// Reads files for planning. That can take a preprocessor and a store, so the driver hands this in.
/// Each `job` has the file's settings, and a stage only if the file's name or the settings give one.
pub(crate) trait Inspector {
    /// The marks, if they are the same in every variant and need no preprocessor.
    fn certain_marks(
        &self,
        file: &InspectedFile,
        job: &Job,
        inputs: &mut Inputs,
    ) -> Option<EntryMarks>;

    /// The marks of the job's variant.
    fn marks(
        &self,
        file: &InspectedFile,
        job: &Job,
        inputs: &mut Inputs,
    ) -> Result<EntryMarks, Diagnostic>;

    /// False if the compiler finds fault with the code of one of the unit's own jobs.
    fn compiles(&self, file: &InspectedFile, job: &Job, inputs: &mut Inputs) -> bool;
}
