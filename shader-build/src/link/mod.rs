//! Makes the stages of each pipeline agree, and checks that they do.

use serde::{Deserialize, Serialize};

use crate::bind::Automatic;
use crate::model::Reflection;
use crate::options::{Target, Variant};

/// One module of a group of shaders that pipelines connect.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The name of its file.
    pub file: String,
    /// Its entry point, if the file has several or named ones.
    pub entry: Option<String>,
    /// Its variant.
    pub variant: Variant,
    /// The module as it is shipped, which may be optimised and stripped.
    pub words: Vec<u32>,
    /// The interface that the source declares.
    pub reflection: Reflection,
    /// The numbers that may still change.
    pub automatic: Automatic,
    /// What it was compiled for.
    pub target: Target,
}

/// A pipeline as the settings list it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    /// Its name in the settings.
    pub name: String,
    /// For each listed stage, the indices of its members: one for each variant.
    pub stages: Vec<Vec<usize>>,
}

/// A pipeline whose stages agree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linked {
    /// Its name in the settings.
    pub name: String,
    /// Exactly one if no stage has variants.
    pub combinations: Vec<Combination>,
}

/// One variant of each stage, such that axes of the same name have the same value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Combination {
    /// The axes of all the stages, in the order in which they first appear.
    pub variant: Variant,
    /// The index of one member for each stage, in the listed order.
    pub members: Vec<usize>,
}
