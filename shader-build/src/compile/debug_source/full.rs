//! Sources as `DebugSource`, to which the rest of `NonSemantic.Shader.DebugInfo.100` refers.

use std::collections::{HashMap, HashSet};

use spirv_enums::SourceLanguage;

use super::encoding::BOUND;
use super::writer::SourceWriter;
use crate::model::{Diagnostic, Language};
use crate::spirv::debug_info::{DebugSet, SOURCE, SOURCE_CONTINUED};
use crate::spirv::{self, HEADER_WORDS, Instruction, Op, encode, string_words};

/// The file of places that their source does not have, as in the functions that we add to HLSL.
const NO_FILE: &str = "<no source>";

/// Gives each of `sources` a `DebugSource` with its text, in place of the compiler's text.
pub(super) fn embed(
    words: &mut Vec<u32>,
    sources: &[(String, &str)],
    language: Language,
) -> Result<(), Diagnostic> {
    let all = spirv::instructions(words)?;
    let set = DebugSet::of(all.clone());
    let is_source = |it: &Instruction| matches!(set.read(it), Some((SOURCE, [_, ..])));
    let first = all.clone().find(is_source);
    let first = first.ok_or_else(|| Diagnostic::error("the module describes no source"))?;
    let files = files_by_string(all.clone(), sources);
    let described: HashSet<usize> = all
        .clone()
        .filter(is_source)
        .filter_map(|it| files.get(&it.operands[4]).copied())
        .collect();

    let mut writer = SourceWriter::new(words, &first);
    let (mut old_texts, mut is_replacing) = (HashSet::<u32>::new(), false);
    let (mut strings_end, mut first_source) = (HEADER_WORDS, 0);
    for instruction in all.clone() {
        if instruction.offset == first.offset {
            first_source = writer.out.len();
        }
        match (set.read(&instruction), instruction.op, instruction.operands) {
            (Some((SOURCE, [name, text @ ..])), _, &[_, id, ..]) if files.contains_key(name) => {
                old_texts.extend(text);
                writer.write_source(id, *name, sources[files[name]].1);
                is_replacing = true;
            }
            (Some((SOURCE_CONTINUED, text)), ..) if is_replacing => old_texts.extend(text),
            (Some((number, _)), ..) => {
                is_replacing &= number != SOURCE;
                writer.write_mended(&instruction, number);
            }
            (_, op, _) => {
                writer.out.extend(&words[instruction.offset..instruction.end()]);
                writer.note(&instruction);
                if op == Op::String {
                    strings_end = writer.out.len();
                }
            }
        }
    }

    // A compiler leaves out a header that has only macros.
    let rest = writer.out.split_off(first_source);
    for (_, (name, text)) in sources.iter().enumerate().filter(|it| !described.contains(&it.0)) {
        let (id, name) = (writer.new_id(), writer.new_string(name));
        writer.write_source(id, name, text);
    }
    if let Some(id) = writer.no_file {
        let name = writer.new_string(NO_FILE);
        writer.write(id, SOURCE, &[name]);
    }
    let SourceWriter { mut out, mut strings, bound, .. } = writer;
    // glslang leaves this out, and reflection tells HLSL's matrices by it.
    if all.clone().all(|it| it.op != Op::Source) {
        strings.extend(encode(Op::Source, &[source_language(language) as u32, 0]));
    }
    out.extend(rest);
    out.splice(strings_end..strings_end, strings);
    out[BOUND] = bound;
    *words = without_unused(&out, old_texts)?;
    Ok(())
}

/// The index in `sources` of the file that each `OpString` names, if it names one.
fn files_by_string(all: spirv::Instructions, sources: &[(String, &str)]) -> HashMap<u32, usize> {
    let names: HashMap<_, _> = sources.iter().map(|it| string_words(&it.0)).zip(0..).collect();
    let file = |it: Instruction| Some((*it.operands.first()?, *names.get(it.operands_from(1))?));
    all.filter(|it| it.op == Op::String).filter_map(file).collect()
}

fn source_language(language: Language) -> SourceLanguage {
    match language {
        Language::Glsl => SourceLanguage::GLSL,
        Language::Hlsl => SourceLanguage::HLSL,
        Language::Slang => SourceLanguage::Slang,
        Language::Wgsl => SourceLanguage::WGSL,
        Language::Spirv => SourceLanguage::Unknown,
    }
}

/// Drops those of `strings` that nothing refers to. A compiler may share one, such as the empty one.
fn without_unused(words: &[u32], mut strings: HashSet<u32>) -> Result<Vec<u32>, Diagnostic> {
    for instruction in spirv::instructions(words)? {
        if matches!(instruction.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            instruction.operands_from(4).iter().for_each(|id| _ = strings.remove(id));
        }
    }
    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in spirv::instructions(words)? {
        if !matches!((instruction.op, instruction.operands), (Op::String, [id, ..]) if strings.contains(id))
        {
            out.extend(&words[instruction.offset..instruction.end()]);
        }
    }
    Ok(out)
}
