//! Takes out the bindings that an HLSL compiler adds and the source does not ask for.

use std::collections::BTreeSet;

use crate::model::{Declarations, Diagnostic, HEAPS, Storage};
use crate::spirv::reflect::{Reader, names};
use crate::spirv::{self, Decoration, HEADER_WORDS, Op, StorageClass, remove};

/// Removes the counters and heaps that no code uses, and the bindings of push constants.
pub fn remove_stray_bindings(
    words: &mut Vec<u32>,
    source: &Declarations,
) -> Result<(), Diagnostic> {
    let module = Reader::new(words)?.module;
    let is_implied = |id: &u32| {
        let raw = module.name(*id).unwrap_or_default();
        match names::counted_buffer(module.producer, &raw) {
            Some(buffer) => source
                .find(Storage::Other, buffer)
                .is_none_or(|it| !it.has_counter && it.counter_binding.is_none()),
            None => HEAPS.contains(&&*raw),
        }
    };
    let implied: BTreeSet<u32> = module.globals.iter().map(|it| it.id).filter(is_implied).collect();
    let pushed = module.globals.iter().filter(|it| it.class == StorageClass::PushConstant);
    let pushed: Vec<u32> = pushed.map(|it| it.id).collect();
    let is_numbered = |id: &u32| {
        module.has(*id, Decoration::Binding) || module.has(*id, Decoration::DescriptorSet)
    };
    if implied.is_empty() && !pushed.iter().any(is_numbered) {
        return Ok(());
    }
    let unused = remove::unmentioned(words, implied)?;
    remove::variables(words, &unused)?;

    const NUMBERS: [u32; 2] = [Decoration::Binding as u32, Decoration::DescriptorSet as u32];
    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in spirv::instructions(words)? {
        match (instruction.op, instruction.operands) {
            (Op::Decorate, [id, kind, ..]) if pushed.contains(id) && NUMBERS.contains(kind) => {}
            _ => out.extend(&words[instruction.offset..instruction.end()]),
        }
    }
    *words = out;
    Ok(())
}
