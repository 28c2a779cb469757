//! What a compiler has to say, whether it is in this process or at the end of a connection.

use std::collections::{BTreeMap, BTreeSet};

use shader_runtime::__private::{Emit, SlotKind, Supplied};

use crate::Diagnostic;
use crate::reflection::Reflection;

/// The latest state of all that has changed. It is no queue, so it grows no larger than the shaders.
#[derive(Default)]
pub(crate) struct News {
    /// By the indices of shaders that reload together.
    pub groups: BTreeMap<Vec<usize>, Outcome>,
    pub variants: BTreeMap<u64, Outcome>,
    pub files: Option<BTreeSet<String>>,
    pub notices: Vec<String>,
}

#[derive(Default)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Outcome {
    pub last_good: Option<Offer>,
    /// What has gone wrong since.
    pub problem: Option<Problem>,
}

/// An edit that fits the program's Rust.
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Offer {
    /// One for each shader.
    pub modules: Vec<Compiled>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Problem {
    Errors(Vec<Diagnostic>),
    Changes { changes: Vec<String>, help: Vec<String> },
}

#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Compiled {
    #[cfg_attr(feature = "wire", serde(with = "super::wire::words"))]
    pub words: Vec<u32>,
    pub translations: Vec<Translation>,
    pub reflection: Option<Reflection>,
    /// `None` if the program takes any edit.
    pub needs: Option<Needs>,
}

/// What an edit asks of the device and of the layouts, which only the program knows.
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Needs {
    /// The minor version of the target, if that is Vulkan.
    pub vulkan: Option<u32>,
    /// The set and binding of what it takes from other stages, and whether it may write to that.
    pub borrowed: Vec<((u32, u32), bool)>,
    pub hidden: Vec<HiddenUse>,
    /// Each of wgpu's back ends that cannot run it, with the reason.
    pub refusals: Vec<(String, String)>,
}

/// A use that the generated layouts hide from the shader's stage.
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct HiddenUse {
    pub is_push: bool,
    /// A set and a binding, or the offset and the size of a range.
    pub place: (u32, u32),
    pub change: String,
    pub help: String,
}

#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Translation {
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub language: Emit,
    pub entry_point: String,
    pub slots: Vec<Slot>,
    pub source: String,
}

#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slot {
    #[cfg_attr(feature = "wire", serde(with = "super::wire::SuppliedForm"))]
    pub supplied: Supplied,
    #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
    pub kind: SlotKind,
    pub group: u32,
    pub number: u32,
    pub name: String,
}

/// A variant, in terms that a compiler knows.
#[derive(Clone)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Request {
    pub sources: Vec<RequestedSource>,
    pub defines: Vec<(String, String)>,
}

#[derive(Clone)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum RequestedSource {
    Shader(usize),
    File(String),
}
