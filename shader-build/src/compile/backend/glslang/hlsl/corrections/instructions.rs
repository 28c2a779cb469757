//! The corrections that are simplest in the SPIR-V.

use spirv_enums::GroupOperation;

use crate::model::Diagnostic;
use crate::spirv::{self, Op};

const INCLUSIVE_SCAN: u32 = GroupOperation::InclusiveScan as u32;

/// The first word of `instruction`, with another opcode.
fn with_opcode(instruction: &spirv::Instruction, op: Op) -> u32 {
    spirv::encode(op, instruction.operands)[0]
}

/// Corrects the rows of the table whose remedy is `CorrectedInModule`.
pub(crate) fn correct_module(words: &mut [u32]) -> Result<(), Diagnostic> {
    spirv::pass_over_nan(words)?;
    let mut patches = Vec::new();
    for instruction in spirv::instructions(words)? {
        match (instruction.op, instruction.operands) {
            // The text has these only where the types of the operands could not be worked out.
            (Op::FMod, _) => {
                patches.push((instruction.offset, with_opcode(&instruction, Op::FRem)))
            }
            (Op::SMod, _) => {
                patches.push((instruction.offset, with_opcode(&instruction, Op::SRem)))
            }
            // HLSL has no inclusive scan.
            (
                Op::GroupNonUniformIAdd
                | Op::GroupNonUniformFAdd
                | Op::GroupNonUniformIMul
                | Op::GroupNonUniformFMul,
                [_, _, _, INCLUSIVE_SCAN, _],
            ) => patches.push((instruction.end() - 2, GroupOperation::ExclusiveScan as u32)),
            _ => {}
        }
    }
    patches.into_iter().for_each(|(at, word)| words[at] = word);
    Ok(())
}
