//! What linking takes and gives.

use serde::{Deserialize, Serialize};

use crate::model::{
    AutomaticNumbers, Clue, Diagnostic, EntryPoint, Reflection, Stage, Target, Variant,
};

/// One module of a group of shaders that pipelines connect.
#[derive(Clone, Debug, PartialEq)]
pub struct StageModule {
    /// The name of its file.
    pub file: String,
    /// Its entry point, if the file has several or named ones.
    pub entry: Option<String>,
    pub variant: Variant,
    /// The module as it is shipped, which may be optimised and stripped.
    pub words: Vec<u32>,
    /// The interface that the source declares.
    pub reflection: Reflection,
    /// The numbers that may still change.
    pub automatic: AutomaticNumbers,
    pub target: Target,
}

/// A pipeline as the settings list it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    pub name: String,
    /// For each listed stage, the indices of its jobs in the group: one for each variant.
    pub stages: Vec<Vec<usize>>,
}

/// A pipeline whose stages agree.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkedPipeline {
    pub name: String,
    /// Exactly one if no stage has variants.
    pub combinations: Vec<Combination>,
}

/// One variant of each stage, such that axes of the same name have the same value.
#[derive(Clone, Debug, PartialEq)]
pub struct Combination {
    /// The axes of all the stages, in the order in which they first appear.
    pub variant: Variant,
    /// The index of one member for each stage, in the listed order.
    pub members: Vec<usize>,
}

impl StageModule {
    pub(super) fn entry_point(&self) -> &EntryPoint {
        &self.reflection.entry_points[0]
    }

    pub(super) fn stage(&self) -> Stage {
        self.entry_point().stage
    }

    /// Has an error name its file, and its entry point among several.
    pub(super) fn blame(&self, mut error: Diagnostic) -> Diagnostic {
        let clue = |function| Clue { spellings: String::new(), function, occurrence: 0 };
        error.0.clue = error.0.clue.take().or(self.entry.clone().map(clue));
        error.in_file(&self.file)
    }

    /// How the settings name it.
    pub fn listed_name(&self) -> String {
        match &self.entry {
            Some(entry) => format!("{}:{entry}", self.file),
            None => self.file.clone(),
        }
    }

    /// The same in backticks.
    pub(super) fn label(&self) -> String {
        format!("`{}`", self.listed_name())
    }
}
