//! A linked group, as much of it as the generated Rust depends on.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{Binding, DescriptorKind, Reflection, Stage, Target, Translation, Variant};
use crate::settings::RustOptions;
use crate::spirv::link::LinkedPipeline;

/// What the Rust is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// A file to include: a tree of modules, `ALL` and `pipelines`.
    File,
    /// The items of a single unit, for the body of a module.
    Module,
    /// An expression of the type `Shader`, from a fragment that was generated for one.
    Expression,
}

/// Shader files that pipelines connect, or a single one.
pub(crate) struct GroupView<'a> {
    pub units: Vec<UnitView<'a>>,
    /// Their members are [`JobView::index`]es.
    pub pipelines: Vec<LinkedPipeline>,
    /// What the reloader needs to compile the group again.
    pub recipe: &'a str,
    /// Only [`Form::Expression`] gives another fragment than the rest: it has no types.
    pub form: Form,
}

/// One file, which becomes one module.
pub(crate) struct UnitView<'a> {
    pub file: &'a str,
    /// From `module_path`.
    pub module: &'a [String],
    /// The pipeline whose own copy of the file this is.
    pub pipeline: Option<&'a str>,
    pub options: &'a RustOptions,
    pub jobs: Vec<JobView<'a>>,
}

/// One SPIR-V module of a unit.
pub(crate) struct JobView<'a> {
    /// Its position in the group.
    pub index: usize,
    /// With a name, the entry point gets a module of its own. So does each of several.
    pub entry: Option<&'a str>,
    pub variant: &'a Variant,
    pub reflection: &'a Reflection,
    /// Hexadecimal digits that identify its words.
    pub spirv: &'a str,
    /// Those of all its entry points.
    pub translations: &'a [Translation],
    pub sets: &'a [Arc<SharedSet>],
    pub homes: HeaderModules,
}

/// By a struct's name, the module of the header that declares it.
pub(crate) type HeaderModules = BTreeMap<String, Vec<String>>;

/// An entry of the `sets` setting, as its header declares it.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "watch", derive(Deserialize))]
pub(crate) struct SharedSet {
    pub name: String,
    pub number: u32,
    /// Those that the setting lists.
    pub stages: Option<Vec<Stage>>,
    pub target: Target,
    /// It has the resources of this set alone.
    pub reflection: Reflection,
    /// The header's.
    pub options: RustOptions,
}

impl SharedSet {
    /// The stages that see one of its bindings. `None` for all.
    pub fn stages_for(&self, binding: &Binding) -> Option<Vec<Stage>> {
        use Stage::{Compute, Fragment, Vertex};
        match (&self.stages, self.target) {
            _ if binding.kind == DescriptorKind::InputAttachment => Some(vec![Fragment]),
            (Some(listed), _) => Some(listed.clone()),
            // For a vertex shader even to see it takes a feature that browsers lack.
            (None, Target::Wgpu) if binding.access.write => Some(vec![Fragment, Compute]),
            (None, Target::Wgpu) => Some(vec![Vertex, Fragment, Compute]),
            (None, _) => None,
        }
    }
}
