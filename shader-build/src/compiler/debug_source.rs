//! Puts the text of each source into a module, where debuggers such as RenderDoc look for it.
//!
//! glslang would store the one spliced text that it was given.

use std::collections::HashMap;

use rspirv::spirv::Op;

const HEADER_WORDS: usize = 5;
/// An instruction holds at most 65,535 words.
const BYTES_PER_INSTRUCTION: usize = 4 * 65_000;

/// Replaces glslang's `OpSource` with one for each file that its `OpLine`s can name.
pub(super) fn embed<'a>(words: &mut Vec<u32>, sources: impl Iterator<Item = (String, &'a str)>) {
    let texts: HashMap<Vec<u32>, &str> =
        sources.map(|(name, text)| (string(&name), text)).collect();
    let mut files = Vec::new();
    let mut at = HEADER_WORDS;
    while let Some(instruction) =
        words.get(at).and_then(|first| words.get(at..at + (*first as usize >> 16).max(1)))
    {
        let end = at + instruction.len();
        match (instruction[0] & 0xFFFF, &instruction[1..]) {
            (op, [id, name @ ..]) if op == Op::String as u32 => {
                files.extend(texts.get(name).map(|text| (*id, *text)))
            }
            // glslang writes all strings first.
            (op, [language, version, ..]) if op == Op::Source as u32 => {
                let mut replacement = Vec::new();
                for (file, text) in files {
                    append_source(&mut replacement, &[*language, *version, file], text);
                }
                words.splice(at..end, replacement);
                return;
            }
            _ => {}
        }
        at = end;
    }
}

fn append_source(out: &mut Vec<u32>, operands: &[u32], mut text: &str) {
    let (mut op, mut operands) = (Op::Source, operands);
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(BYTES_PER_INSTRUCTION));
        let part = string(part);
        out.push(((1 + operands.len() + part.len()) as u32) << 16 | op as u32);
        out.extend(operands.iter().chain(&part));
        (op, operands, text) = (Op::SourceContinued, &[], rest);
    }
}

/// A literal string: UTF-8, ended and padded with zeros.
fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}
