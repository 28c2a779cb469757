//! What both forms of sources need to know of SPIR-V's encoding.

/// An instruction holds at most 65,535 words.
const BYTES_PER_INSTRUCTION: usize = 4 * 65_000;
/// The index in the header of the first id that is free.
pub const BOUND: usize = 3;

/// `text` in pieces that each fit into an instruction.
pub fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (part, rest) = text.split_at(text.floor_char_boundary(BYTES_PER_INSTRUCTION));
        text = rest;
        (!part.is_empty()).then_some(part)
    })
}
