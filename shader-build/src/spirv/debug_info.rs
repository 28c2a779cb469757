//! Recognises the instructions of `NonSemantic.Shader.DebugInfo.100`.

use super::{Instruction, Instructions, Op, string};

pub const NONE: u32 = 0;
pub const TYPE_ARRAY: u32 = 5;
pub const GLOBAL_VARIABLE: u32 = 18;
pub const SOURCE: u32 = 35;
pub const SOURCE_CONTINUED: u32 = 102;
pub const LINE: u32 = 103;

/// The id under which a module imports them, if it does.
#[derive(Clone, Copy)]
pub struct DebugSet(Option<u32>);

impl DebugSet {
    pub fn of(module: Instructions) -> Self {
        let mut head = module.take_while(|it| it.op != Op::MemoryModel);
        Self(head.find_map(|it| match (it.op, it.operands) {
            (Op::ExtInstImport, [id, name @ ..]) => {
                string(name).0.starts_with("NonSemantic.Shader.DebugInfo.").then_some(*id)
            }
            _ => None,
        }))
    }

    /// The number and the arguments of `instruction`, if it is one of them. All arguments are ids.
    pub fn read<'a>(self, instruction: &Instruction<'a>) -> Option<(u32, &'a [u32])> {
        match (instruction.op, instruction.operands) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, number, arguments @ ..]) => {
                (self.0 == Some(*set)).then_some((*number, arguments))
            }
            _ => None,
        }
    }

    pub fn is_imported(self) -> bool {
        self.0.is_some()
    }

    pub fn has(self, instruction: &Instruction) -> bool {
        self.read(instruction).is_some()
    }
}

/// Where an instruction has its `DebugSource` among its arguments. Its line and column follow that.
pub fn source_position(number: u32) -> Option<usize> {
    const LEXICAL_BLOCK: u32 = 21;
    match number {
        // Typedefs, enums, structs and their members, functions and variables.
        7 | 9..=11 | GLOBAL_VARIABLE..=20 | 26 => Some(2),
        LEXICAL_BLOCK | LINE => Some(0),
        _ => None,
    }
}
