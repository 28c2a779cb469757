//! What compiling one job gives.

use serde::{Deserialize, Serialize};

use super::{Constant, Reflection};
use crate::Diagnostic;

/// The result of one job, and the warnings that came with it.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub output: JobOutput,
    pub warnings: Vec<Diagnostic>,
}

/// A shader gives a module, and a header in `constants` gives values.
#[derive(Clone, Debug)]
pub(crate) enum JobOutput {
    Module(Box<CompiledModule>),
    Constants(Vec<Constant>),
}

/// One shader's SPIR-V, before it is linked with the other stages of its pipelines.
#[derive(Clone, Debug)]
pub(crate) struct CompiledModule {
    /// The module with all that its source declares.
    pub reflected: Vec<u32>,
    /// The legalised or optimised module, if that differs.
    pub shipped: Option<Vec<u32>>,
    pub reflection: Reflection,
    pub automatic: AutomaticNumbers,
}

/// The numbers in a module that we chose, in the order of declaration. Linking may change them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AutomaticNumbers {
    /// The set and binding of each resource. No other resource has the same pair.
    ///
    /// For OpenGL the class of resource stands in for the set: see `spirv::bind::numbers::space`.
    pub bindings: Vec<(u32, u32)>,
    /// The first location of each input, and the number that it takes.
    pub inputs: Vec<(u32, u32)>,
    /// Likewise for outputs.
    pub outputs: Vec<(u32, u32)>,
    /// Likewise for OpenGL's loose uniforms.
    pub uniforms: Vec<(u32, u32)>,
    /// The set and binding of each array whose length the compiler chose.
    pub open_arrays: Vec<(u32, u32)>,
}
