//! What generated code carries so that a running program can compile a shader again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use super::link::LinkedGroup;
use super::state::{CompiledGroup, CompiledJob};
use crate::codegen::SharedSet;
use crate::model::{Constant, Reflection, WgpuBackend};
use crate::plan::{Group, Unit};
use crate::support::binary;

/// One version of this crate writes and reads it, so its format is free to change.
#[derive(Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct Recipe {
    /// Without its root, which generated code adds only while the reloader watches.
    pub group: Group,
    /// For each job, the interface that the Rust was made from. `None` where reflecting the embedded
    /// module gives just that.
    pub interfaces: Vec<Option<Reflection>>,
    /// The constants headers that the group includes, and their values in Rust.
    pub constants: Vec<(Unit, Vec<Constant>)>,
    pub sets: RecipeSets,
    /// For each job, the back ends that its build warned of.
    pub refused_by: Vec<Vec<WgpuBackend>>,
}

/// The shared sets of a group, as the Rust has them.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub(crate) struct RecipeSets {
    pub all: Vec<SharedSet>,
    /// For each job, indices into `all`.
    pub of_jobs: Vec<Vec<usize>>,
}

impl RecipeSets {
    fn of(linked: &LinkedGroup) -> Self {
        let mut sets = Self::default();
        for own in &linked.sets {
            let indices = own.iter().map(|set| {
                sets.all.iter().position(|known| known.name == set.name).unwrap_or_else(|| {
                    sets.all.push(SharedSet::clone(set));
                    sets.all.len() - 1
                })
            });
            sets.of_jobs.push(indices.collect());
        }
        sets
    }
}

/// Parts a recipe from its absolute paths. It is no character of base64.
const LOCAL_PATHS: char = '.';

#[cfg(feature = "watch")]
impl Recipe {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(LOCAL_PATHS).map(|part| STANDARD.decode(part).ok());
        let mut recipe: Self = binary::from_bytes(&parts.next()??)?;
        let paths = parts.next().map_or(Some(Vec::new()), |part| binary::from_bytes(&part?))?;
        let headers = recipe.constants.iter_mut().map(|(unit, _)| unit);
        for (unit, paths) in recipe.group.units.iter_mut().chain(headers).zip(paths) {
            (unit.search.folders, unit.search.libraries) = paths;
        }
        Some(recipe)
    }
}

/// The recipe as one line, without absolute paths. Shaders outside a package have an empty one.
pub(super) fn text(
    group: &CompiledGroup,
    linked: &LinkedGroup,
    headers: &[&CompiledJob],
) -> String {
    if !group.group.has_manifest {
        return String::new();
    }
    let interfaces = group.jobs.iter().zip(&linked.modules).map(|(job, stage)| {
        let module = job.module()?;
        let is_embedded_as_reflected =
            job.unit.wanted && module.shipped.is_none() && module.automatic.open_arrays.is_empty();
        (!is_embedded_as_reflected).then(|| stage.reflection.clone())
    });
    let constants =
        headers.iter().filter_map(|it| Some((it.unit.clone(), it.constants()?.to_vec())));
    let recipe = Recipe {
        group: group.group.clone(),
        interfaces: interfaces.collect(),
        constants: constants.collect(),
        sets: RecipeSets::of(linked),
        refused_by: group
            .jobs
            .iter()
            .map(|job| job.refusing_backends().map(|it| it.0).collect())
            .collect(),
    };
    STANDARD.encode(binary::to_bytes(&recipe))
}

/// What follows [`text`] where `units`, those of the group and then its headers, search absolute paths.
pub(super) fn local_paths(units: Vec<&Unit>) -> Option<String> {
    units.iter().any(|unit| unit.search.has_absolute_paths()).then(|| {
        let paths: Vec<_> =
            units.iter().map(|it| (&it.search.folders, &it.search.libraries)).collect();
        format!("{LOCAL_PATHS}{}", STANDARD.encode(binary::to_bytes(&paths)))
    })
}
