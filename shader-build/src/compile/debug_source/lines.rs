//! Sources as `OpSource`, which goes with `OpLine`.

use std::collections::BTreeSet;

use spirv_enums::SourceLanguage;

use super::encoding::{BOUND, parts};
use crate::model::Diagnostic;
use crate::spirv::{self, HEADER_WORDS, Op, encode, string_words};

/// Replaces the compiler's `OpSource`s with one for each of `sources`.
pub(super) fn embed(words: &mut Vec<u32>, sources: &[(String, &str)]) -> Result<(), Diagnostic> {
    let mut language = [SourceLanguage::Unknown as u32, 0];
    let (mut strings, mut in_lines) = (Vec::new(), BTreeSet::new());
    let mut out = words[..HEADER_WORDS].to_vec();
    // Where the strings end. `OpSource` must follow the one that it names.
    let mut end = HEADER_WORDS;
    for instruction in spirv::instructions(words)? {
        match (instruction.op, instruction.operands) {
            (Op::Source, &[name, version, ..]) => language = [name, version],
            (Op::String, [id, text @ ..]) => strings.push((*id, text)),
            (Op::Line, [file, ..]) => _ = in_lines.insert(*file),
            _ => {}
        }
        if !matches!(instruction.op, Op::Source | Op::SourceContinued) {
            out.extend(&words[instruction.offset..instruction.end()]);
        }
        if matches!(
            instruction.op,
            Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId | Op::String
        ) {
            end = out.len();
        }
    }

    let mut added = Vec::new();
    for (name, text) in sources {
        let name = string_words(name);
        // A compiler may make several strings of one name, or none for a file without code.
        let named = || strings.iter().filter(|(_, string)| *string == name).map(|(id, _)| *id);
        let mut ids: Vec<_> = named().filter(|id| in_lines.contains(id)).collect();
        if ids.is_empty() {
            ids.push(named().next().unwrap_or_else(|| {
                let id = out[BOUND];
                out[BOUND] = id.saturating_add(1);
                added.extend(encode(Op::String, &[&[id], &*name].concat()));
                id
            }));
        }
        for id in ids {
            append_source(&mut added, &[language[0], language[1], id], text);
        }
    }
    out.splice(end..end, added);
    *words = out;
    Ok(())
}

fn append_source(out: &mut Vec<u32>, operands: &[u32], text: &str) {
    let (mut op, mut operands) = (Op::Source, operands);
    for part in parts(text) {
        out.extend(encode(op, &[operands, &string_words(part)].concat()));
        (op, operands) = (Op::SourceContinued, &[]);
    }
}
