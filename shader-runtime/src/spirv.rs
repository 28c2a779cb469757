//! Walks a module, for the few needs that its reflection does not hold.

const HEADER_WORDS: usize = 5;

/// The opcode and operands of each instruction, up to any that is malformed.
pub(crate) fn instructions(module: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    core::iter::from_fn(move || {
        let (instruction, after) = rest.split_at_checked((*rest.first()? >> 16) as usize)?;
        rest = after;
        instruction.split_first().map(|(first, operands)| (first & 0xffff, operands))
    })
}
