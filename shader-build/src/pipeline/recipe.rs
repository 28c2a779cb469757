//! What generated code carries so that a running program can compile a shader again.

use serde::{Deserialize, Serialize};

use super::Run;
use super::run::LinkedGroup;
use crate::constants;
use crate::model::{Constant, Reflection};
use crate::plan::{Group, Unit};

/// Written and read by one version of this crate, so its format is free to change.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// Without its root, which generated code adds only while the reloader watches.
    pub group: Group,
    /// For each job, the interface that the Rust was made from. `None` where reflecting the embedded
    /// module gives just that.
    pub interfaces: Vec<Option<Reflection>>,
    /// The constants headers that the group includes, and their values in Rust.
    pub constants: Vec<(Unit, Vec<Constant>)>,
}

impl Recipe {
    /// The recipe as one line, or nothing for shaders outside a package.
    pub(super) fn text(run: &Run, index: usize, linked: &LinkedGroup) -> String {
        let group = &run.plan.groups[index];
        if !group.has_manifest {
            return String::new();
        }
        let interfaces = run.tasks(index).iter().zip(&linked.members).map(|(task, member)| {
            let is_embedded_as_reflected = task.unit.wanted && task.compiled()?.shipped.is_none();
            (!is_embedded_as_reflected).then(|| member.reflection.clone())
        });
        let constants = run.constants_of(index).filter_map(|header| {
            Some((header.unit.clone(), constants::read(&header.compiled()?.reflected).ok()?))
        });
        let recipe = Self {
            group: group.clone(),
            interfaces: interfaces.collect(),
            constants: constants.collect(),
        };
        serde_json::to_string(&recipe).unwrap_or_default()
    }
}
