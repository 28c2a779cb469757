//! What generated code carries so that a running program can compile a shader again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Run;
use super::run::LinkedGroup;
use crate::constants;
use crate::model::{Constant, Reflection};
use crate::plan::{Group, Unit};
use crate::stored::{self, stored_structs};

/// Written and read by one version of this crate, so its format is free to change.
pub(crate) struct Recipe {
    /// Without its root, which generated code adds only while the reloader watches.
    pub group: Group,
    /// For each job, the interface that the Rust was made from. `None` where reflecting the embedded
    /// module gives just that.
    pub interfaces: Vec<Option<Reflection>>,
    /// The constants headers that the group includes, and their values in Rust.
    pub constants: Vec<(Unit, Vec<Constant>)>,
}

stored_structs! { Recipe { group, interfaces, constants } }

impl Recipe {
    #[cfg(feature = "watch")]
    pub fn parse(text: &str) -> Option<Self> {
        stored::from_bytes(&STANDARD.decode(text).ok()?)
    }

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
        STANDARD.encode(stored::to_bytes(&recipe))
    }
}
