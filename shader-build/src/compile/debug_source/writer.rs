//! Writes `DebugSource`s, and mends the instructions around them that a validator would refuse.

use std::collections::{HashMap, HashSet};

use super::encoding::{BOUND, parts};
use crate::spirv::debug_info::{
    self, GLOBAL_VARIABLE, LINE, NONE, SOURCE, SOURCE_CONTINUED, TYPE_ARRAY,
};
use crate::spirv::{HEADER_WORDS, Instruction, Op, encode, string_words};

#[derive(Default)]
pub(super) struct SourceWriter {
    void: u32,
    set: u32,
    pub bound: u32,
    pub out: Vec<u32>,
    /// The new `OpString`s, which go further up.
    pub strings: Vec<u32>,
    /// The type of 32-bit unsigned integers, once it is declared.
    uint: Option<u32>,
    /// The value of each constant of one word.
    constants: HashMap<u32, u32>,
    specialized: HashSet<u32>,
    /// Each `OpVariable` and `OpConstant` so far.
    plain_globals: HashSet<u32>,
    /// The length of each line, for each `DebugSource` that has our text.
    line_lengths: HashMap<u32, Vec<usize>>,
    /// The `DebugSource` of places that their file does not have, once it is needed.
    pub no_file: Option<u32>,
}

impl SourceWriter {
    /// Starts with the header of `words`. `source` is any `DebugSource` among them.
    pub fn new(words: &[u32], source: &Instruction) -> Self {
        let (void, set, bound) = (source.operands[0], source.operands[2], words[BOUND]);
        Self { void, set, bound, out: words[..HEADER_WORDS].to_vec(), ..Self::default() }
    }

    /// Remembers what a later debugger's instruction may refer to.
    pub fn note(&mut self, instruction: &Instruction) {
        match (instruction.op, instruction.operands) {
            (Op::TypeInt, &[id, 32, 0]) => self.uint = Some(id),
            (Op::Constant, &[_, id, value]) => {
                self.constants.insert(id, value);
                self.plain_globals.insert(id);
            }
            (Op::Constant | Op::Variable, &[_, id, ..]) => _ = self.plain_globals.insert(id),
            (Op::SpecConstant | Op::SpecConstantOp, &[_, id, ..]) => {
                _ = self.specialized.insert(id)
            }
            _ => {}
        }
    }

    pub fn new_id(&mut self) -> u32 {
        self.bound = self.bound.saturating_add(1);
        self.bound - 1
    }

    pub fn new_string(&mut self, text: &str) -> u32 {
        let id = self.new_id();
        self.strings.extend(encode(Op::String, &[vec![id], string_words(text)].concat()));
        id
    }

    pub fn write(&mut self, id: u32, number: u32, arguments: &[u32]) {
        let operands = [&[self.void, id, self.set, number], arguments].concat();
        self.out.extend(encode(Op::ExtInst, &operands));
    }

    pub fn write_source(&mut self, id: u32, name: u32, text: &str) {
        let mut parts = parts(text);
        let start = self.new_string(parts.next().unwrap_or_default());
        self.write(id, SOURCE, &[name, start]);
        for part in parts {
            let (id, part) = (self.new_id(), self.new_string(part));
            self.write(id, SOURCE_CONTINUED, &[part]);
        }
        self.line_lengths.insert(id, text.lines().map(str::len).collect());
    }

    /// Copies the debugger's instruction of that `number`.
    pub fn write_mended(&mut self, instruction: &Instruction, number: u32) {
        let mut operands = instruction.operands.to_vec();
        let arguments = &mut operands[4..];
        self.mend_place(number, arguments);
        self.mend_global(number, arguments);
        // The bundled validator takes no specialized length. A runtime-sized array has 0 too.
        for length in arguments.iter_mut().skip(1).filter(|_| number == TYPE_ARRAY) {
            if self.specialized.contains(length) {
                self.make_zero(length);
            }
        }
        self.out.extend(encode(instruction.op, &operands));
    }

    fn make_zero(&mut self, argument: &mut u32) {
        if let Some(uint) = self.uint {
            *argument = self.new_id();
            self.out.extend(encode(Op::Constant, &[uint, *argument, 0]));
        }
    }

    /// Leaves a specialization constant or a composite one without a value. The bundled validator
    /// refuses those, and glslang computes some inside a function, out of a global's reach.
    fn mend_global(&mut self, number: u32, arguments: &mut [u32]) {
        const VALUE: usize = 7;
        let value = arguments.get_mut(VALUE).filter(|_| number == GLOBAL_VARIABLE);
        if let Some(value) = value.filter(|id| !self.plain_globals.contains(id)) {
            *value = self.new_id();
            self.write(*value, NONE, &[]);
        }
    }

    /// Validators refuse a place that the text does not have, which comes of `#line`, of macros and
    /// of our own rewrites.
    fn mend_place(&mut self, number: u32, arguments: &mut [u32]) {
        let place = debug_info::source_position(number).and_then(|at| arguments.get_mut(at..));
        match (number, place) {
            (LINE, Some([source, _, line, _, column, ..])) => {
                let is_there = self.has_place(*source, *line, Some(*column));
                *source = if is_there { *source } else { self.no_file() };
            }
            (_, Some([source, line, column, ..])) => {
                if !self.has_place(*source, *line, None) {
                    *source = self.no_file();
                } else if !self.has_place(*source, *line, Some(*column)) {
                    self.make_zero(column);
                }
            }
            _ => {}
        }
    }

    /// Lines and columns count from 1, and 0 says nothing. A column may be just past its line.
    fn has_place(&self, source: u32, line: u32, column: Option<u32>) -> bool {
        let value = |id| self.constants.get(&id).map_or(0, |value| *value as usize);
        match (self.line_lengths.get(&source), value(line).checked_sub(1)) {
            (Some(lengths), Some(line)) => {
                lengths.get(line).is_some_and(|length| column.map_or(0, value) <= length + 1)
            }
            _ => true,
        }
    }

    fn no_file(&mut self) -> u32 {
        let id = self.no_file.unwrap_or_else(|| self.new_id());
        *self.no_file.insert(id)
    }
}
