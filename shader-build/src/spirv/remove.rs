//! Takes global variables that no code mentions out of a module.

use std::collections::BTreeSet;

use super::debug_info::DebugSet;
use super::reflect::Reader;
use super::{HEADER_WORDS, Op, encode, instructions, literals, string};
use crate::model::{DescriptorKind, Diagnostic};

/// Removes the descriptors at `place` that one of the kind `kept` cannot serve, or all for `None`.
/// It changes nothing, and gives false, if code mentions one.
pub fn descriptors(
    words: &mut Vec<u32>,
    place: (u32, u32),
    kept: Option<DescriptorKind>,
) -> Result<bool, Diagnostic> {
    let mut found = Reader::new(words)?.descriptors()?;
    found.retain(|it| (it.set, it.binding) == (place.0, Some(place.1)));
    found.retain(|it| kept.is_none_or(|kept| kept.merged_with(it.kind).is_none()));
    let ids = BTreeSet::from_iter(found.iter().map(|it| it.id));
    let are_unused = unmentioned(words, ids.clone())? == ids;
    if are_unused {
        variables(words, &ids)?;
    }
    Ok(are_unused)
}

/// Those of `ids` that no function mentions, unless to a debugger.
pub(super) fn unmentioned(
    words: &[u32],
    mut ids: BTreeSet<u32>,
) -> Result<BTreeSet<u32>, Diagnostic> {
    let debug_set = DebugSet::of(instructions(words)?);
    let code = instructions(words)?.skip_while(|it| it.op != Op::Function);
    for instruction in code.filter(|it| !debug_set.has(it)) {
        let (operands, literals) =
            (instruction.operands.iter().enumerate(), literals(instruction.op));
        operands.filter(|it| !literals.contains(&it.0)).for_each(|(_, id)| _ = ids.remove(id));
    }
    Ok(ids)
}

/// Their names, decorations and debug information go too.
pub(super) fn variables(words: &mut Vec<u32>, ids: &BTreeSet<u32>) -> Result<(), Diagnostic> {
    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in instructions(words)? {
        match (instruction.op, instruction.operands) {
            (Op::Name | Op::Decorate | Op::DecorateString | Op::DecorateId, [id, ..])
            | (Op::Variable, [_, id, ..])
            | (Op::DecorateId, [_, _, id])
                if ids.contains(id) => {}
            (Op::ExtInst, [_, _, _, _, arguments @ ..])
                if arguments.iter().any(|id| ids.contains(id)) => {}
            (Op::EntryPoint, operands @ [_, _, rest @ ..]) => {
                let (head, listed) = operands.split_at(operands.len() - string(rest).1.len());
                let kept = head.iter().chain(listed.iter().filter(|id| !ids.contains(id)));
                out.extend(encode(Op::EntryPoint, &kept.copied().collect::<Vec<_>>()));
            }
            _ => out.extend(&words[instruction.offset..instruction.end()]),
        }
    }
    *words = out;
    Ok(())
}
