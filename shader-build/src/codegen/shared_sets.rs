//! The one type and layout of each set in the `sets` setting.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::blocks::{self, Blocks};
use super::fragment::{Fragment, Piece, PieceKind};
use super::input::{HeaderModules, SharedSet};
use super::names::{Case, SETS};
use super::scope::write_preamble;
use super::sets::{self, WrittenSet};
use super::shared::{SHARED, Shared};
use super::writer::{Code, Writer, emit};
use crate::model::Diagnostic;

/// The sets that the shaders of one group have, by name.
#[derive(Default)]
pub(super) struct WrittenSets(BTreeMap<String, WrittenSet>);

impl WrittenSets {
    /// Every group writes the same text for a set, and so gets the same type.
    pub fn new<'a>(
        sets: impl Iterator<Item = &'a Arc<SharedSet>>,
        shared: &mut Shared,
    ) -> Result<Self, Diagnostic> {
        let mut written = BTreeMap::new();
        for set in sets {
            if !written.contains_key(&set.name) {
                written.insert(set.name.clone(), add(set, &HeaderModules::new(), shared)?);
            }
        }
        Ok(Self(written))
    }

    pub fn get(&self, sets: &[Arc<SharedSet>]) -> Vec<&WrittenSet> {
        sets.iter().map(|set| &self.0[&set.name]).collect()
    }
}

fn add(
    set: &SharedSet,
    homes: &HeaderModules,
    shared: &mut Shared,
) -> Result<WrittenSet, Diagnostic> {
    let Blocks { mut scope, mut slots, .. } =
        blocks::add(&set.reflection, &set.options, homes, shared)?;
    for (slot, binding) in slots.iter_mut().zip(set.reflection.bindings()) {
        slot.show_to(set.stages_for(&binding));
    }
    let names = sets::add(&slots, &[], &mut scope, shared);
    scope.items.retain(|name, _| *name == format!("Set{}", set.number));
    let constants = names.iter().map(|name| scope.bindings[&name.to_string()].clone()).collect();
    Ok(WrittenSet { number: set.number, slots, scope, constants })
}

/// The modules of the sets that one header declares.
pub(crate) fn generate_sets(
    sets: &[Arc<SharedSet>],
    homes: &HeaderModules,
) -> Result<Fragment, Diagnostic> {
    let (mut shared, mut pieces) = (Shared::default(), Vec::new());
    for set in sets {
        let WrittenSet { number, mut scope, constants, .. } = add(set, homes, &mut shared)?;
        let path = [SETS.into(), Case::Snake.ident(&set.name).to_string()];
        let mut out = Writer::new(path.len());
        write_preamble(&mut out, format_args!("The shared set {}.", Code(&set.name)), true);
        let own = scope.items[&format!("Set{number}")].clone();
        scope.items.extend((!scope.structs.contains_key("Set")).then_some(("Set".into(), own)));
        scope.write(&mut out, &shared);
        out.gap();
        emit!(
            out,
            "/// Its number and its bindings, the same in every shader and pipeline that has it."
        );
        let constants = Vec::from_iter(constants.iter().map(|path| format!("{SHARED}::{path}")));
        out.list(
            &format!("pub const LAYOUT: rt::SetLayout<'static> = rt::set({number}, &["),
            &constants,
            "]);",
        );
        pieces.push(Piece::of_module(
            PieceKind::Module,
            &path,
            &format!("sets.{}", set.name),
            out.finish(),
        ));
    }
    Ok(shared.into_fragment(pieces, ""))
}
