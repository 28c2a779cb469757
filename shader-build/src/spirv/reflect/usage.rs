//! What the code of a module does with its global variables.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Diagnostic;
use crate::spirv::{Instruction, Module, Op, literals, malformed};

/// Flags for an id.
const GLOBAL: u8 = 1;
/// A type that is or holds an image or sampler, or a value of such a type.
const OPAQUE: u8 = 2;

/// One pass over all functions.
#[derive(Default)]
pub struct Usage {
    /// For each function, the globals and functions that it mentions.
    mentions: BTreeMap<u32, Vec<u32>>,
    /// The ids whose image or sampler may reach a sampling instruction.
    pub sampled: BTreeSet<u32>,
    /// Likewise for a depth comparison.
    pub compared: BTreeSet<u32>,
}

/// How images and samplers move between ids, whatever the order of instructions.
#[derive(Default)]
struct Flow {
    /// From a value to one that it may come from.
    sources: BTreeMap<u32, Vec<u32>>,
    parameters: BTreeMap<u32, Vec<u32>>,
    /// The function, the position and the argument.
    arguments: Vec<(u32, usize, u32)>,
    sampled: Vec<u32>,
    compared: Vec<u32>,
}

impl Usage {
    pub fn of(module: &Module) -> Result<Self, Diagnostic> {
        let mut flags = flags(module);
        let (mut usage, mut flow) = (Self::default(), Flow::default());
        let (mut function, mut mentions) = (None, Vec::new());
        let mut called = Vec::new();
        for instruction in module.code.clone().filter(|it| !module.debug_set.has(it)) {
            match instruction.op {
                Op::Function => function = Some(instruction.operand(1)?),
                Op::FunctionEnd => {
                    mentions.sort_unstable();
                    mentions.dedup();
                    let function =
                        function.take().ok_or_else(|| malformed("a stray function end"))?;
                    usage.mentions.insert(function, std::mem::take(&mut mentions));
                }
                Op::FunctionCall => {
                    mentions.push(instruction.operand(2)?);
                    called.push(instruction.operand(2)?);
                }
                _ => {}
            }
            let mut seen = 0;
            for (index, &word) in instruction.operands.iter().enumerate() {
                let flags = flags.get(word as usize).copied().unwrap_or(0);
                seen |= flags;
                if flags & GLOBAL != 0 && !literals(instruction.op).contains(&index) {
                    mentions.push(word);
                }
            }
            if seen & OPAQUE != 0 || instruction.op == Op::FunctionParameter {
                flow.follow(instruction, function.unwrap_or(0), &mut flags);
            }
        }
        // A file that was cut off between two instructions shows only here.
        if function.is_some() || !called.iter().all(|&callee| usage.defines(callee)) {
            return Err(malformed("it is truncated, or calls a function that it lacks"));
        }
        flow.pass_arguments();
        usage.sampled = reach(&flow.sources, flow.sampled);
        usage.compared = reach(&flow.sources, flow.compared);
        Ok(usage)
    }

    pub fn defines(&self, function: u32) -> bool {
        self.mentions.contains_key(&function)
    }

    /// The globals that `function` mentions, itself or through calls.
    pub fn reached_from(&self, function: u32) -> BTreeSet<u32> {
        reach(&self.mentions, vec![function])
    }
}

fn flags(module: &Module) -> Vec<u8> {
    let mut flags = vec![0; module.bound()];
    let opaque = |flags: &[u8], id: u32| flags.get(id as usize).map_or(0, |flags| flags & OPAQUE);
    for ty in &module.declarations {
        let parts = match ty.op {
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
                flags[ty.operands[0] as usize] = OPAQUE;
                continue;
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => ty.operands_from(1),
            Op::TypePointer => ty.operands_from(2),
            _ => continue,
        };
        flags[ty.operands[0] as usize] = parts.iter().fold(0, |all, &id| all | opaque(&flags, id));
    }
    for global in &module.globals {
        flags[global.id as usize] = GLOBAL | opaque(&flags, global.ty);
    }
    flags
}

impl Flow {
    fn follow(&mut self, instruction: Instruction, function: u32, flags: &mut [u8]) {
        let opaque = |id: u32| flags.get(id as usize).is_some_and(|flags| flags & OPAQUE != 0);
        let mut link = |to: u32, from: u32| self.sources.entry(to).or_default().push(from);
        match (instruction.op, instruction.operands) {
            (Op::Store | Op::CopyMemory, &[target, value, ..]) => return link(target, value),
            (Op::ReturnValue, &[value]) => return link(function, value),
            (Op::FunctionParameter, &[_, id]) => {
                self.parameters.entry(function).or_default().push(id);
            }
            (Op::FunctionCall, &[_, id, callee, ref arguments @ ..]) => {
                link(id, callee);
                let arguments = arguments.iter().enumerate().filter(|&(_, &id)| opaque(id));
                self.arguments.extend(arguments.map(|(position, &id)| (callee, position, id)));
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[_, id, base, ..]) => {
                link(id, base);
                // What is stored through the chain ends up in its base.
                link(base, id);
            }
            (Op::Load | Op::CopyObject | Op::Image | Op::CompositeExtract, &[_, id, from, ..]) => {
                link(id, from);
            }
            (
                Op::SampledImage | Op::CompositeConstruct | Op::Select | Op::Phi,
                &[_, id, ref parts @ ..],
            ) => parts.iter().filter(|&&part| opaque(part)).for_each(|&part| link(id, part)),
            (Op::Variable, _) => {}
            (op, &[_, _, image, ..]) => {
                let Some(compares) = sampling(op) else { return };
                self.sampled.push(image);
                self.compared.extend(compares.then_some(image));
                return;
            }
            _ => return,
        }
        if let &[ty, id, ..] = instruction.operands
            && opaque(ty)
            && let Some(flags) = flags.get_mut(id as usize)
        {
            *flags |= OPAQUE;
        }
    }

    fn pass_arguments(&mut self) {
        for &(callee, position, argument) in &self.arguments {
            if let Some(&parameter) = self.parameters.get(&callee).and_then(|all| all.get(position))
            {
                self.sources.entry(parameter).or_default().push(argument);
            }
        }
    }
}

/// Whether `op` compares depths, if it reads through a sampler at all.
fn sampling(op: Op) -> Option<bool> {
    match op {
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageGather
        | Op::ImageQueryLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseGather => Some(false),
        Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageDrefGather
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageSparseDrefGather => Some(true),
        _ => None,
    }
}

fn reach(edges: &BTreeMap<u32, Vec<u32>>, mut pending: Vec<u32>) -> BTreeSet<u32> {
    let mut reached = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(edges.get(&id).into_iter().flatten());
        }
    }
    reached
}
