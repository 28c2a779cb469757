//! A module's types, values and decorations, by their ids.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::OnceCell;

use super::op;
use crate::spirv::instructions;
use crate::{Shader, Stage};

/// An opcode and its operands.
pub(super) type Instruction<'a> = (u32, &'a [u32]);

pub(super) struct Module<'a> {
    words: &'a [u32],
    /// Without the many that no rule is about. Hot reload reads these in a frame, unoptimised.
    notable: Vec<Instruction<'a>>,
    entry_point: &'static str,
    pub stage: Stage,
    pub extensions: Vec<&'a str>,
    /// With the operands that follow the id.
    types: BTreeMap<u32, Instruction<'a>>,
    /// Few modules give a rule cause to ask for these.
    values: OnceCell<BTreeMap<u32, Instruction<'a>>>,
    /// The operands of each decoration, by its target and its number.
    decorations: BTreeMap<(u32, u32), &'a [u32]>,
}

/// The numbers in a scalar or a vector.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Int(u32),
    /// Only IEEE 754's, since each other encoding has a capability of its own.
    Float(u32),
}

impl<'a> Module<'a> {
    /// `words` are the shader's, or an edit of them.
    pub fn new(shader: &Shader, words: &'a [u32]) -> Self {
        let (mut types, mut notable) = (BTreeMap::new(), Vec::new());
        let (mut decorations, mut extensions) = (BTreeMap::new(), Vec::new());
        for instruction in instructions(words) {
            if op::is_ordinary(instruction.0) {
                continue;
            }
            notable.push(instruction);
            match instruction {
                (op::EXTENSION, name) => extensions.push(extension_name(name, shader.extensions())),
                (op::DECORATE, [id, decoration, rest @ ..]) => {
                    decorations.insert((*id, *decoration), rest);
                }
                (opcode, [id, rest @ ..]) if op::is_type(opcode) => {
                    types.insert(*id, (opcode, rest));
                }
                _ => {}
            }
        }
        Self {
            words,
            entry_point: shader.entry_point(),
            stage: shader.stage(),
            extensions,
            types,
            notable,
            values: OnceCell::new(),
            decorations,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'a>> {
        self.notable.iter().copied()
    }

    pub fn capabilities(&self) -> impl Iterator<Item = u32> {
        let all = self.instructions().filter(|instruction| instruction.0 == op::CAPABILITY);
        all.filter_map(|(_, operands)| operands.first().copied())
    }

    /// The functions that the shader can run. A precompiled module may hold other stages' too.
    pub fn own_functions(&self) -> Vec<u32> {
        let (mut own, mut calls, mut caller) = (Vec::new(), Vec::new(), 0);
        for instruction in self.instructions() {
            match instruction {
                (op::ENTRY_POINT, [_, id, name @ ..])
                    if self.entry_point.bytes().eq(spelled(name)) =>
                {
                    own.push(*id);
                }
                (op::FUNCTION, &[_, id, ..]) => caller = id,
                (op::FUNCTION_CALL, &[_, _, callee, ..]) => calls.push((caller, callee)),
                _ => {}
            }
        }
        while let Some(call) = calls.iter().find(|it| own.contains(&it.0) && !own.contains(&it.1)) {
            own.push(call.1);
        }
        own
    }

    pub fn has_mode(&self, mode: u32) -> bool {
        self.instructions()
            .any(|it| matches!(it, (op::EXECUTION_MODE, &[_, own, ..]) if own == mode))
    }

    pub fn decoration(&self, id: u32, decoration: u32) -> Option<&'a [u32]> {
        self.decorations.get(&(id, decoration)).copied()
    }

    /// The type `id`, with the operands that follow its id.
    pub fn get_type(&self, id: u32) -> Option<Instruction<'a>> {
        self.types.get(&id).copied()
    }

    /// The instruction that gives `value`.
    pub fn source(&self, value: u32) -> Option<Instruction<'a>> {
        let values = self.values.get_or_init(|| {
            // Names and decorations come before the types, so from there on a type is a result's.
            let code = instructions(self.words).skip_while(|it| !op::is_type(it.0));
            let results = code.filter_map(|instruction| match instruction {
                (opcode, [of_type, id, ..])
                    if !op::is_type(opcode) && self.types.contains_key(of_type) =>
                {
                    Some((*id, instruction))
                }
                _ => None,
            });
            results.collect()
        });
        values.get(&value).copied()
    }

    pub fn type_of(&self, value: u32) -> Option<u32> {
        self.source(value)?.1.first().copied()
    }

    pub fn is_constant(&self, value: u32) -> bool {
        matches!(self.source(value), Some((op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP, _)))
    }

    /// The value of a 32-bit constant, or its default.
    pub fn constant(&self, value: u32) -> Option<u32> {
        match self.source(value)? {
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, _, word]) => Some(word),
            (op::CONSTANT_NULL, _) => Some(0),
            _ => None,
        }
    }

    pub fn storage_class(&self, pointer: u32) -> Option<u32> {
        match self.get_type(self.type_of(pointer)?)? {
            (op::TYPE_POINTER | op::TYPE_UNTYPED_POINTER, &[class, ..]) => Some(class),
            _ => None,
        }
    }

    /// The type behind the type `pointer`, without the array that it may be.
    pub fn element_behind(&self, pointer: u32) -> Option<u32> {
        let (op::TYPE_POINTER, &[_, target]) = self.get_type(pointer)? else { return None };
        match self.get_type(target)? {
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[element, ..]) => Some(element),
            _ => Some(target),
        }
    }

    /// What the type `id` is made of, if it is a scalar, a vector or a matrix.
    pub fn number(&self, mut id: u32) -> Option<Number> {
        // A matrix, its column, and the scalar.
        for _ in 0..3 {
            match self.get_type(id)? {
                (op::TYPE_INT, &[width, _]) => return Some(Number::Int(width)),
                (op::TYPE_FLOAT, &[width]) => return Some(Number::Float(width)),
                (
                    op::TYPE_VECTOR
                    | op::TYPE_MATRIX
                    | op::TYPE_VECTOR_ID
                    | op::TYPE_COOPERATIVE_MATRIX,
                    &[part, ..],
                ) => id = part,
                _ => break,
            }
        }
        None
    }

    pub fn number_of(&self, value: u32) -> Option<Number> {
        self.number(self.type_of(value)?)
    }
}

fn spelled(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The name that `words` spell. On a big-endian machine they are no text, so `known` comes first.
fn extension_name<'a>(words: &'a [u32], known: &[&'a str]) -> &'a str {
    known.iter().copied().find(|name| name.bytes().eq(spelled(words))).unwrap_or_else(|| {
        let bytes: &[u8] = bytemuck::cast_slice(words);
        core::str::from_utf8(&bytes[..spelled(words).count()]).unwrap_or("whose name is no text")
    })
}
