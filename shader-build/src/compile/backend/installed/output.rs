//! Makes an installed compiler's module what the bundled one's is: one entry point under the job's
//! name, and the sources' own names and text.

use super::staging::Staged;
use crate::compile::backend::contract::no_entry_point;
use crate::compile::debug_source;
use crate::model::{Choice, Compiler, DebugInfo, Diagnostic, Language};
use crate::plan::Job;
use crate::spirv::{self, HEADER_WORDS, Op};

pub(super) fn finish(words: &[u32], job: &Job, staged: &Staged) -> Result<Vec<u32>, Diagnostic> {
    let options = &job.options;
    let (major, minor) = (words[1] >> 16, words[1] >> 8 & 0xFF);
    if (major, minor) > options.target.spirv_version() {
        let (compiler, target) = (options.compiler.word(), options.target.word());
        let error = Diagnostic::error(format!(
            "{compiler} made SPIR-V {major}.{minor}, which is too new for {target}"
        ));
        return Err(error.with_help("set a newer `target` for this file"));
    }

    // A GLSL function is always `main`. DXC's ray-tracing modules hold all of a file's entry points.
    let name_in_module = if options.language == Language::Glsl { "main" } else { job.entry_name() };
    let is_ours = |instruction: &spirv::Instruction| {
        instruction.op == Op::EntryPoint
            && spirv::string(instruction.operands_from(2)).0 == name_in_module
    };
    let entry = spirv::instructions(words)?.find(is_ours).ok_or_else(|| no_entry_point(job))?;
    let function = entry.operand(1)?;

    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in spirv::instructions(words)? {
        let whole = &words[instruction.offset..instruction.end()];
        match (instruction.op, instruction.operands) {
            (Op::EntryPoint, [model, _, rest @ ..]) if instruction.offset == entry.offset => {
                let operands = [
                    &[*model, function],
                    &*spirv::string_words(job.entry_name()),
                    spirv::string(rest).1,
                ];
                out.extend(spirv::encode(Op::EntryPoint, &operands.concat()));
            }
            (Op::EntryPoint, _) => {}
            (Op::ExecutionMode | Op::ExecutionModeId, [of, ..]) if *of != function => {}
            // These hold command lines.
            (Op::ModuleProcessed, _) => {}
            (Op::String, [id, text @ ..]) => {
                let operands =
                    [vec![*id], spirv::string_words(&restore(&spirv::string(text).0, staged))]
                        .concat();
                let fits = operands.len() < usize::from(u16::MAX);
                out.extend(if fits {
                    spirv::encode(Op::String, &operands)
                } else {
                    whole.to_vec()
                });
            }
            _ => out.extend(whole),
        }
    }
    if (options.compiler, options.language) == (Compiler::Slangc, Language::Hlsl) {
        spirv::pass_over_nan(&mut out)?;
    }
    if options.debug_info != DebugInfo::None {
        let sources: Vec<_> = staged
            .files
            .iter()
            .map(|(source, _)| (source.name.clone(), &*source.content.text))
            .collect();
        debug_source::embed(&mut out, &sources, options)?;
    }
    Ok(out)
}

/// A string may be a file's path, or with `NonSemantic` debug information its text or a command line.
fn restore(text: &str, staged: &Staged) -> String {
    if let Some(index) = staged.source_at(text) {
        return staged.files[index].0.name.clone();
    }
    let copied = staged.files.iter().find(|(_, copy)| copy == text);
    copied.map_or_else(|| staged.restore_names(text), |(source, _)| source.content.text.clone())
}
