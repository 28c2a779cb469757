//! An index of what a module declares before its functions.

use spirv_enums::SourceLanguage;

use super::debug_info::DebugSet;
use super::{Decoration, Instruction, Instructions, Op, StorageClass, malformed, string};
use crate::model::Diagnostic;

/// SPIR-V's own limit.
const MAX_ID_BOUND: u32 = 4_194_303;
/// Longer names are cut off. GLSL allows no more.
const MAX_NAME_WORDS: usize = 256;
/// Stands for the id itself where a member's index could be.
const WHOLE: u32 = u32::MAX;

/// The compiler that wrote a module. Each decorates names in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Producer {
    /// glslang or glslc, from GLSL or HLSL.
    Glslang,
    Dxc,
    Slang,
    Other,
}

impl Producer {
    /// By the generator's number in the header, which optimising and stripping leave alone.
    pub fn of(words: &[u32]) -> Self {
        match words.get(2).map(|generator| generator >> 16) {
            Some(8 | 13) => Self::Glslang,
            Some(14) => Self::Dxc,
            Some(40) => Self::Slang,
            _ => Self::Other,
        }
    }
}

/// A variable outside any function.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub id: u32,
    pub class: StorageClass,
    /// The type of its value, or 0 if it is untyped.
    pub ty: u32,
}

/// A name or a decoration.
struct Note<'a> {
    /// The id, the member, and the decoration's number.
    key: (u32, u32, u32),
    operands: &'a [u32],
    /// The index in the module of the first operand.
    offset: usize,
}

/// Finds definitions, names and decorations by id.
pub struct Module<'a> {
    words: &'a [u32],
    /// For each id of a type or constant, the offset of its instruction, or else 0.
    definitions: Vec<u32>,
    names: Vec<Note<'a>>,
    decorations: Vec<Note<'a>>,
    /// Where new decorations go.
    pub(super) annotations_end: usize,
    pub producer: Producer,
    /// Whether its source is HLSL or Slang.
    pub from_hlsl: bool,
    pub debug_set: DebugSet,
    /// Capabilities, extensions, entry points and execution modes.
    pub preamble: Vec<Instruction<'a>>,
    /// Types and constants, in order.
    pub declarations: Vec<Instruction<'a>>,
    /// In the module's order.
    pub globals: Vec<Global>,
    /// Everything from the first function on.
    pub code: Instructions<'a>,
}

impl<'a> Module<'a> {
    pub fn parse(words: &'a [u32]) -> Result<Self, Diagnostic> {
        let code = super::instructions(words)?;
        let bound = words[3];
        if bound > MAX_ID_BOUND {
            return Err(malformed(format!("its id bound, {bound}, is above {MAX_ID_BOUND}")));
        }
        let mut module = Self {
            words,
            definitions: vec![0; bound as usize],
            names: Vec::new(),
            decorations: Vec::new(),
            annotations_end: super::HEADER_WORDS,
            producer: Producer::of(words),
            from_hlsl: matches!(Producer::of(words), Producer::Dxc | Producer::Slang),
            debug_set: DebugSet::of(code.clone()),
            preamble: Vec::new(),
            declarations: Vec::new(),
            globals: Vec::new(),
            code: code.clone(),
        };
        for instruction in code.take_while(|instruction| instruction.op != Op::Function) {
            module.add(instruction)?;
            module.code.offset = instruction.end();
        }
        for notes in [&mut module.names, &mut module.decorations] {
            notes.sort_by_key(|note| note.key);
        }
        Ok(module)
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<(), Diagnostic> {
        let operand = |index| instruction.operand(index);
        let note = |key, skip: usize| Note {
            key,
            operands: instruction.operands_from(skip),
            offset: instruction.offset + 1 + skip,
        };
        match instruction.op {
            Op::Capability
            | Op::Extension
            | Op::EntryPoint
            | Op::ExecutionMode
            | Op::ExecutionModeId => self.preamble.push(instruction),
            Op::Source => {
                let language = SourceLanguage::from_u32(operand(0)?);
                self.from_hlsl |=
                    matches!(language, Some(SourceLanguage::HLSL | SourceLanguage::Slang));
                if self.producer == Producer::Other {
                    self.producer = match language {
                        Some(SourceLanguage::HLSL) => Producer::Dxc,
                        Some(SourceLanguage::Slang) => Producer::Slang,
                        _ => Producer::Other,
                    };
                }
            }
            Op::Name => self.names.push(note((operand(0)?, WHOLE, 0), 1)),
            Op::MemberName => self.names.push(note((operand(0)?, operand(1)?, 0), 2)),
            Op::Decorate => self.decorations.push(note((operand(0)?, WHOLE, operand(1)?), 2)),
            Op::MemberDecorate => {
                self.decorations.push(note((operand(0)?, operand(1)?, operand(2)?), 3));
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                return Err(Diagnostic::error("the module uses deprecated decoration groups")
                    .with_help("rewrite it with `spirv-opt --flatten-decorations`"));
            }
            Op::MemoryModel
            | Op::ExtInstImport
            | Op::String
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed => {}
            _ => return self.declare(instruction),
        }
        self.annotations_end = instruction.end();
        Ok(())
    }

    fn declare(&mut self, instruction: Instruction<'a>) -> Result<(), Diagnostic> {
        let id = match instruction.op {
            Op::Variable | Op::UntypedVariableKHR => return self.add_global(instruction),
            Op::TypeForwardPointer => return Ok(()),
            op if op.is_type() => instruction.operand(0)?,
            op if op.is_constant() => instruction.operand(1)?,
            _ => return Ok(()),
        };
        match self.definitions.get_mut(id as usize) {
            Some(slot @ 0) if id != 0 => *slot = instruction.offset as u32,
            _ => return Err(malformed(format!("id {id} is out of bounds or defined twice"))),
        }
        self.declarations.push(instruction);
        Ok(())
    }

    fn add_global(&mut self, instruction: Instruction<'a>) -> Result<(), Diagnostic> {
        let id = instruction.operand(1)?;
        if id as usize >= self.bound() {
            return Err(malformed(format!("id {id} is out of bounds")));
        }
        let ty = match instruction.op {
            Op::Variable => self.definition(instruction.operand(0)?)?.operand(2)?,
            _ => instruction.operand(3).unwrap_or(0),
        };
        // A storage class that is newer than rspirv is none that we reflect.
        let class = StorageClass::from_u32(instruction.operand(2)?);
        self.globals.push(Global { id, class: class.unwrap_or(StorageClass::Private), ty });
        Ok(())
    }

    /// One more than the highest id.
    pub fn bound(&self) -> usize {
        self.definitions.len()
    }

    /// The instruction that defines a type or constant.
    pub fn definition(&self, id: u32) -> Result<Instruction<'a>, Diagnostic> {
        match self.definitions.get(id as usize) {
            Some(&offset @ 1..) => Ok(Instruction::at(self.words, offset as usize)),
            _ => Err(malformed(format!("id {id} is no type or constant that we know"))),
        }
    }

    /// The name of an id, unless it is empty.
    pub fn name(&self, id: u32) -> Option<String> {
        self.member_name(id, WHOLE)
    }

    /// The name of a struct's member, unless it is empty.
    pub fn member_name(&self, id: u32, member: u32) -> Option<String> {
        let operands = find(&self.names, (id, member, 0)).next()?.operands;
        Some(string(&operands[..operands.len().min(MAX_NAME_WORDS)]).0).filter(|s| !s.is_empty())
    }

    pub fn has(&self, id: u32, decoration: Decoration) -> bool {
        self.member_has(id, WHOLE, decoration)
    }

    pub fn member_has(&self, id: u32, member: u32, decoration: Decoration) -> bool {
        find(&self.decorations, (id, member, decoration as u32)).next().is_some()
    }

    /// The first operand of an id's decoration.
    pub fn value(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.member_value(id, WHOLE, decoration)
    }

    /// The first operand of a member's decoration.
    pub fn member_value(&self, id: u32, member: u32, decoration: Decoration) -> Option<u32> {
        find(&self.decorations, (id, member, decoration as u32)).next()?.operands.first().copied()
    }

    /// Where in the module [`Self::value`] stands. Compilers may repeat a decoration.
    pub(super) fn value_offsets(
        &self,
        id: u32,
        decoration: Decoration,
    ) -> impl Iterator<Item = usize> {
        let notes = find(&self.decorations, (id, WHOLE, decoration as u32));
        notes.filter(|note| !note.operands.is_empty()).map(|note| note.offset)
    }
}

fn find<'n, 'a>(notes: &'n [Note<'a>], key: (u32, u32, u32)) -> impl Iterator<Item = &'n Note<'a>> {
    let first = notes.partition_point(|note| note.key < key);
    notes[first..].iter().take_while(move |note| note.key == key)
}
