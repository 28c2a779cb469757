//! Spells out `OpCopyLogical`, which copies a value to a type that differs only in its layout.

use super::{Instruction, Module, Op, encode, instructions};
use crate::model::Diagnostic;

/// A copy is taken apart into no more values than this, and no deeper.
const MAX_PARTS: usize = 1 << 14;
const MAX_DEPTH: usize = 64;
/// The word of the header that is above every id.
const BOUND: usize = 3;

/// A block holds a `bool` as a `uint`. glslang reads a whole array of them with a copy that
/// converts nothing, which is invalid.
pub fn mend_bool_arrays(words: &mut Vec<u32>) -> Result<(), Diagnostic> {
    spell_out(words, |module, from, to| is_of_bools(module, to) && !is_of_bools(module, from))
}

/// For SPIR-V before 1.4, and for translators: naga lacks the instruction, and SPIRV-Cross gets some of its uses wrong.
pub fn spell_out_all(words: &[u32]) -> Result<Vec<u32>, Diagnostic> {
    let mut words = words.to_vec();
    spell_out(&mut words, |_, _, _| true).map(|()| words)
}

fn is_of_bools(module: &Module, ty: u32) -> bool {
    let element = |it: &Instruction| match (it.op, it.operands) {
        (Op::TypeArray | Op::TypeVector, &[_, element, _]) => module.definition(element).ok(),
        _ => None,
    };
    let types = std::iter::successors(module.definition(ty).ok(), element);
    types.take(MAX_DEPTH).any(|it| it.op == Op::TypeBool)
}

/// `is_wanted` is given the types that a copy is from and to.
fn spell_out(
    words: &mut Vec<u32>,
    is_wanted: fn(&Module, u32, u32) -> bool,
) -> Result<(), Diagnostic> {
    if instructions(words)?.all(|it| it.op != Op::CopyLogical) {
        return Ok(());
    }
    let module = Module::parse(words)?;
    let start = module.code.offset;
    let mut writer =
        CopyWriter { module: &module, bound: words[BOUND], zeros: vec![], code: vec![], parts: 0 };
    for instruction in module.code.clone() {
        if let (Op::CopyLogical, &[to, id, value]) = (instruction.op, instruction.operands)
            && let Some(from) = type_of(&module, value)
            && is_wanted(&module, from, to)
        {
            writer.parts = 0;
            writer.copy((from, value), (to, id), 0).ok_or_else(too_large)?;
        } else {
            writer.code.extend(&words[instruction.offset..instruction.end()]);
        }
    }
    let CopyWriter { bound, zeros, code, .. } = writer;
    words.splice(start.., zeros.into_iter().chain(code));
    words[BOUND] = bound;
    Ok(())
}

fn type_of(module: &Module, value: u32) -> Option<u32> {
    let mut all = module.declarations.iter().copied().chain(module.code.clone());
    let definition = all.find(|it| has_type(it.op) && it.operands.get(1) == Some(&value))?;
    Some(definition.operands[0])
}

/// Whether it can give a struct or an array.
fn has_type(op: Op) -> bool {
    use Op::*;
    matches!(op, Load | FunctionCall | FunctionParameter | Phi | Select | Undef | ConstantNull)
        || matches!(op, CompositeConstruct | CompositeExtract | CompositeInsert)
        || matches!(op, CopyObject | CopyLogical | ConstantComposite | SpecConstantComposite)
}

fn too_large() -> Diagnostic {
    Diagnostic::error(
        "an array that is copied to or from a block is too large, or of no fixed length",
    )
    .with_help("copy it in a loop")
}

struct CopyWriter<'a> {
    module: &'a Module<'a>,
    bound: u32,
    /// The constants that the new code needs.
    zeros: Vec<u32>,
    code: Vec<u32>,
    /// How many the current copy has.
    parts: usize,
}

impl CopyWriter<'_> {
    fn new_id(&mut self) -> Option<u32> {
        self.bound = self.bound.checked_add(1)?;
        Some(self.bound - 1)
    }

    /// Defines `to` as the value `from`. Each is a type and an id.
    fn copy(&mut self, from: (u32, u32), to: (u32, u32), depth: usize) -> Option<()> {
        if matches!(self.module.definition(to.0).ok()?.op, Op::TypeBool | Op::TypeVector) {
            let zero = self.new_id()?;
            self.zeros.extend(encode(Op::ConstantNull, &[from.0, zero]));
            self.code.extend(encode(Op::INotEqual, &[to.0, to.1, from.1, zero]));
            return Some(());
        }
        let (sources, targets) = (self.part_types(from.0)?, self.part_types(to.0)?);
        self.parts += sources.len();
        if self.parts > MAX_PARTS || depth > MAX_DEPTH {
            return None;
        }
        let mut operands = vec![to.0, to.1];
        for (index, (source, target)) in (0..).zip(sources.into_iter().zip(targets)) {
            let part = self.new_id()?;
            self.code.extend(encode(Op::CompositeExtract, &[source, part, from.1, index]));
            let converted = if source == target { part } else { self.new_id()? };
            if converted != part {
                self.copy((source, part), (target, converted), depth + 1)?;
            }
            operands.push(converted);
        }
        self.code.extend(encode(Op::CompositeConstruct, &operands));
        Some(())
    }

    fn part_types(&self, ty: u32) -> Option<Vec<u32>> {
        let ty = self.module.definition(ty).ok()?;
        match (ty.op, ty.operands) {
            (Op::TypeStruct, [_, members @ ..]) => Some(members.to_vec()),
            (Op::TypeArray, &[_, element, length]) => {
                let length =
                    self.module.definition(length).ok().filter(|it| it.op == Op::Constant)?;
                let length = length.operand(2).ok()? as usize;
                (length <= MAX_PARTS).then(|| vec![element; length])
            }
            _ => None,
        }
    }
}
