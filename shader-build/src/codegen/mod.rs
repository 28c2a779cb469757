//! Turns reflection into Rust.
//!
//! [`generate`] makes a [`Fragment`] of each group of shaders, knowing nothing of the others, and
//! [`assemble`] joins fragments with little more than concatenation. That works because every type
//! lives in a private module that is named after a hash of its definition: equal types of any two
//! fragments are one piece, which each shader's module re-exports under the plain name.

mod assemble;
mod block_rules;
mod blocks;
mod clashes;
mod constants;
mod families;
mod forms;
mod fragment;
#[cfg(all(feature = "command", feature = "watch"))]
mod glossary;
mod input;
mod lookalikes;
mod names;
mod pipelines;
mod push;
mod rust_type;
mod scope;
mod sets;
mod shader;
mod shared;
mod shared_sets;
mod slots;
mod specialization;
mod struct_names;
mod structs;
mod translations;
mod tree;
mod types;
mod unicode;
mod units;
mod values;
mod variants;
mod vertex;
mod writer;

pub(crate) use assemble::assemble;
pub(crate) use clashes::clashes;
pub(crate) use constants::generate_constants;
pub(crate) use fragment::Fragment;
#[cfg(all(feature = "command", feature = "watch"))]
pub(crate) use glossary::glossary;
pub use input::Form;
pub(crate) use input::{GroupView, HeaderModules, JobView, SharedSet, UnitView};
pub(crate) use lookalikes::Lookalikes;
pub(crate) use names::{module_path, own_stages_path};
pub(crate) use shared_sets::generate_sets;
#[cfg(feature = "watch")]
pub(crate) use values::scalar_value;

use crate::model::Diagnostic;
use fragment::{MAX_SIZE, Piece, PieceKind, too_large};
use shared::Shared;
use shared_sets::WrittenSets;

/// The Rust of one group, or the errors of all its units.
pub(crate) fn generate(group: &GroupView) -> Result<Fragment, Vec<Diagnostic>> {
    if group.form == Form::Expression {
        return Ok(Fragment::new(
            vec![units::expression(group)?],
            Default::default(),
            group.recipe,
        ));
    }
    let mut shared = Shared::default();
    let recipe = shared.add_recipe(group.recipe);
    let jobs = || group.units.iter().flat_map(|unit| &unit.jobs);
    let sets = WrittenSets::new(jobs().flat_map(|job| job.sets), &mut shared)?;
    let (mut pieces, mut errors, mut stages) =
        (Vec::new(), Vec::new(), units::WrittenShaders::new());
    for unit in &group.units {
        match units::write(unit, &recipe, &sets, &mut shared, &mut stages) {
            Ok(written) => pieces.extend(written),
            Err(error) => errors.push(error.in_file(unit.file)),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    for pipeline in &group.pipelines {
        pieces.extend(pipelines::write(pipeline, &stages, &mut shared)?);
    }
    for job in jobs() {
        pieces.push(Piece { kind: PieceKind::Spirv, key: job.spirv.into(), text: String::new() });
    }
    let fragment = shared.into_fragment(pieces, group.recipe);
    if fragment.pieces.iter().map(|piece| piece.text.len()).sum::<usize>() > MAX_SIZE {
        return Err(group.units.iter().map(|unit| too_large().in_file(unit.file)).collect());
    }
    Ok(fragment)
}
