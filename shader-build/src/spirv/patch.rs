//! Small changes to a module in place.

use super::{Decoration, Module, Op, encode, instructions, string, string_words};
use crate::model::Diagnostic;

/// Gives each id a decoration with one operand, in place of any of that kind that it has.
pub fn decorate(
    words: &mut Vec<u32>,
    decorations: &[(u32, Decoration, u32)],
) -> Result<(), Diagnostic> {
    if decorations.is_empty() {
        return Ok(());
    }
    let module = Module::parse(words)?;
    let (mut replaced, mut added) = (Vec::new(), Vec::new());
    for &(id, decoration, value) in decorations {
        let before = replaced.len();
        replaced.extend(module.value_offsets(id, decoration).map(|offset| (offset, value)));
        if replaced.len() == before {
            added.extend(encode(Op::Decorate, &[id, decoration as u32, value]));
        }
    }
    let end = module.annotations_end;
    for (offset, value) in replaced {
        words[offset] = value;
    }
    words.splice(end..end, added);
    Ok(())
}

/// Gives each id a decoration that has no operand.
pub fn flag(words: &mut Vec<u32>, ids: &[u32], decoration: Decoration) -> Result<(), Diagnostic> {
    let end = Module::parse(words)?.annotations_end;
    words.splice(
        end..end,
        ids.iter().flat_map(|&id| encode(Op::Decorate, &[id, decoration as u32])),
    );
    Ok(())
}

/// Changes the name of an id that has one.
pub fn rename(words: &mut Vec<u32>, id: u32, name: &str) -> Result<(), Diagnostic> {
    let old = instructions(words)?.find(|it| it.op == Op::Name && it.operands.first() == Some(&id));
    if let Some(range) = old.map(|old| old.offset..old.end()) {
        words.splice(range, encode(Op::Name, &[&[id], &string_words(name)[..]].concat()));
    }
    Ok(())
}

/// Has `min` and `max` give the operand that is no NaN, as HLSL's do. `FMin` and `FMax` may give either.
pub fn pass_over_nan(words: &mut [u32]) -> Result<(), Diagnostic> {
    /// Instructions of `GLSL.std.450`: `FMin` and `FMax`, with `NMin` and `NMax`.
    const NAN_AWARE: [(u32, u32); 2] = [(37, 79), (40, 80)];
    let (mut patches, mut standard) = (Vec::new(), None);
    for instruction in instructions(words)? {
        match (instruction.op, instruction.operands) {
            (Op::ExtInstImport, [id, name @ ..]) if string(name).0 == "GLSL.std.450" => {
                standard = Some(*id)
            }
            (Op::ExtInst, &[_, _, set, number, _, _]) if Some(set) == standard => {
                let aware = NAN_AWARE.iter().find(|(plain, _)| *plain == number);
                patches.extend(aware.map(|(_, aware)| (instruction.end() - 3, *aware)));
            }
            _ => {}
        }
    }
    patches.into_iter().for_each(|(at, word)| words[at] = word);
    Ok(())
}
