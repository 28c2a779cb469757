//! Makes the model from a module's words.

mod descriptors;
mod interface;
mod layout;
mod lengths;
mod limits;
pub mod names;
#[cfg(test)]
pub mod tests;
mod types;
mod usage;

use std::collections::{BTreeMap, BTreeSet};

pub use descriptors::Descriptor;
use layout::Layouts;
use usage::Usage;

use crate::model::{
    Capability, HeapVariable, Length, LooseUniform, PushConstants, Reflection, Resource,
    ShaderRecord, SpecConstant, StructId,
};
use crate::spirv::{self, Decoration, Global, Module, Op, Producer, StorageClass, malformed};
use crate::{Diagnostic, sorted};

/// Reflects a module in which every resource has its binding and every variable its location.
pub fn reflect(words: &[u32]) -> Result<Reflection, Diagnostic> {
    let reader = Reader::new(words)?;
    let usage = Usage::of(&reader.module)?;
    let [_, major, minor, _] = words[1].to_be_bytes();
    let transposed = reader.module.from_hlsl;
    let mut reflection =
        Reflection { version: (major, minor), transposed, ..Reflection::default() };
    reader.requirements(&mut reflection)?;

    let mut used = Vec::new();
    for entry in reader.entries()? {
        if !usage.defines(entry.function) {
            return Err(malformed(format!("it is truncated: `{}` has no code", entry.name)));
        }
        let reached = usage.reached_from(entry.function);
        reflection.entry_points.push(reader.entry_point(&entry, &reached)?);
        used.push(reached);
    }
    if used.is_empty() {
        return Err(Diagnostic::error("the module has no entry point"));
    }
    reflection.spec_constants = reader.spec_constants(&reflection)?;

    let mut variables = Variables { reader: &reader, layouts: Layouts::new(&reader), used };
    variables.resources(&usage, &mut reflection)?;
    variables.others(&mut reflection)?;
    variables.layouts.add_pointees();
    variables.heap_blocks(&mut reflection)?;
    variables.layouts.finish(&mut reflection)?;
    reflection.sort();
    Ok(reflection)
}

/// Answers questions about a module, which need not have its bindings and locations yet.
pub struct Reader<'a> {
    pub module: Module<'a>,
    budget: limits::Budget,
}

impl<'a> Reader<'a> {
    pub fn new(words: &'a [u32]) -> Result<Self, Diagnostic> {
        Ok(Self { module: Module::parse(words)?, budget: limits::Budget::default() })
    }

    fn requirements(&self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
        let (mut capabilities, mut extensions) = (BTreeSet::new(), BTreeSet::new());
        for instruction in &self.module.preamble {
            match instruction.op {
                Op::Capability => capabilities.insert(instruction.operand(0)?),
                Op::Extension => extensions.insert(spirv::string(instruction.operands).0),
                _ => false,
            };
        }
        let name = |number| Some(format!("{:?}", spirv_enums::Capability::from_u32(number)?));
        let capability = |number| Capability { number, name: name(number) };
        reflection.capabilities = capabilities.into_iter().map(capability).collect();
        reflection.extensions = extensions.into_iter().collect();
        Ok(())
    }

    fn spec_constants(&self, reflection: &Reflection) -> Result<Vec<SpecConstant>, Diagnostic> {
        let mut constants: BTreeMap<u32, SpecConstant> = BTreeMap::new();
        for &constant in &self.module.declarations {
            let (
                Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse,
                &[ty, result, ..],
            ) = (constant.op, constant.operands)
            else {
                continue;
            };
            let Some(id) = self.module.value(result, Decoration::SpecId) else { continue };
            let name = self.module.name(result).unwrap_or_default();
            let (scalar, default) = (self.constant_scalar(ty)?, self.literal(constant)?);
            match constants.get(&id) {
                Some(other) if other.scalar.size() != scalar.size() => {
                    return Err(Diagnostic::error(format!(
                        "specialization constant {id} is declared with {} bytes and with {}",
                        other.scalar.size(),
                        scalar.size()
                    )));
                }
                // glslang adds a nameless twin for a side of the workgroup.
                Some(other) if !other.name.is_empty() || name.is_empty() => {}
                _ => _ = constants.insert(id, SpecConstant { name, id, scalar, default }),
            }
        }
        let sizes =
            reflection.entry_points.iter().filter_map(|entry| entry.workgroup_size.as_ref());
        for (side, axis) in sizes.flat_map(|size| size.iter().zip(['x', 'y', 'z'])) {
            let constant = side.spec_id().and_then(|id| constants.get_mut(&id));
            if let Some(constant) = constant.filter(|constant| constant.name.is_empty()) {
                constant.name = format!("workgroup_size_{axis}");
            }
        }
        for constant in constants.values_mut().filter(|constant| constant.name.is_empty()) {
            constant.name = format!("constant_{}", constant.id);
        }
        Ok(constants.into_values().collect())
    }
}

/// Reflects the global variables that the program supplies.
struct Variables<'r, 'a> {
    reader: &'r Reader<'a>,
    layouts: Layouts<'r, 'a>,
    /// For each entry point, the ids that its code mentions.
    used: Vec<BTreeSet<u32>>,
}

impl Variables<'_, '_> {
    fn used_by(&self, id: u32) -> Vec<usize> {
        (0..self.used.len()).filter(|&entry| self.used[entry].contains(&id)).collect()
    }

    fn resources(&mut self, usage: &Usage, reflection: &mut Reflection) -> Result<(), Diagnostic> {
        let module = &self.reader.module;
        let mut descriptors = self.reader.descriptors()?;
        // A nameless struct is named after its first user, who must not depend on the code.
        sorted::sort_by_key(&mut descriptors, |descriptor| (descriptor.set, descriptor.binding));
        let mut variable_names = BTreeSet::new();
        variable_names
            .extend(descriptors.iter().filter_map(|descriptor| module.name(descriptor.id)));
        for descriptor in descriptors {
            let Descriptor { id, set, kind, is_array, image, .. } = descriptor;
            let variable = names::variable(module, id);
            // glslang names a `ConstantBuffer<T>` type after a variable, maybe another one.
            let borrowed = |name: &String| {
                module.producer == Producer::Glslang
                    && variable.is_some()
                    && variable_names.contains(name)
            };
            let block_name = descriptor.block.and_then(|block| names::structure(module, block));
            let block_name = block_name.filter(|name| !borrowed(name));
            let name = variable.or_else(|| block_name.clone());
            let Some(binding) = descriptor.binding else {
                let name = name.unwrap_or_else(|| format!("%{id}"));
                return Err(Diagnostic::error(format!("`{name}` has no binding"))
                    .about(name)
                    .with_help("give it one, or set `auto-bind = true`"));
            };
            let name = name.unwrap_or_else(|| format!("set{set}_binding{binding}"));
            let block_name = block_name.as_ref().unwrap_or(&name);
            let block = descriptor.block.map(|block| self.layouts.block(block, block_name));
            reflection.resources.push(Resource {
                block: block.transpose()?,
                access: self.reader.access(&descriptor)?,
                count: descriptor.count,
                comparison: usage.compared.contains(&id),
                sampled: image.is_some() && usage.sampled.contains(&id),
                used_by: self.used_by(id),
                name,
                set,
                binding,
                kind,
                is_array,
                image,
            });
        }
        Ok(())
    }

    /// The name and layout of a block that has no binding.
    fn block(&mut self, global: Global, fallback: &str) -> Result<(String, StructId), Diagnostic> {
        let module = &self.reader.module;
        let block_name = names::structure(module, global.ty);
        let name = names::variable(module, global.id).or_else(|| block_name.clone());
        let name = name.unwrap_or_else(|| fallback.into());
        let block = self.layouts.block(global.ty, block_name.as_ref().unwrap_or(&name))?;
        Ok((name, block))
    }

    fn others(&mut self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
        let module = &self.reader.module;
        for &global in &module.globals {
            match global.class {
                StorageClass::PushConstant if is_banked(module, global) => {
                    self.reader.budget.spend()?;
                    let (name, block) = self.block(global, "bank")?;
                    reflection.heap_variables.push(HeapVariable { name, block: Some(block) });
                }
                StorageClass::PushConstant => {
                    self.reader.budget.spend()?;
                    let (name, block) = self.block(global, "push")?;
                    let (offset, size) = self.layouts.push_range(block);
                    let used_by = self.used_by(global.id);
                    // Vulkan has no empty range.
                    if size > 0 {
                        let push = PushConstants { name, block, offset, size, used_by };
                        reflection.push_constants.push(push);
                    }
                }
                StorageClass::ShaderRecordBufferKHR => {
                    self.reader.budget.spend()?;
                    let (name, block) = self.block(global, "shader_record")?;
                    let used_by = self.used_by(global.id);
                    reflection.shader_records.push(ShaderRecord { name, block, used_by });
                }
                StorageClass::UniformConstant if module.has(global.id, Decoration::BuiltIn) => {
                    let name = module.name(global.id).unwrap_or_else(|| "heap".into());
                    reflection.heap_variables.push(HeapVariable { name, block: None });
                }
                StorageClass::UniformConstant => {
                    reflection.loose_uniforms.extend(self.loose_uniform(global)?);
                }
                _ => {}
            }
        }
        keep_one_push_block_each(reflection)
    }

    fn loose_uniform(&self, global: Global) -> Result<Option<LooseUniform>, Diagnostic> {
        let Some(location) = self.reader.module.value(global.id, Decoration::Location) else {
            return Ok(None);
        };
        let module = &self.reader.module;
        let (ty, lengths) = self.reader.peel(global.ty)?;
        let base = match self.reader.matrix(ty) {
            Ok((scalar, columns, rows)) => scalar.describe(columns, rows),
            Err(_) => module.name(ty.operand(0)?).unwrap_or_else(|| "opaque".into()),
        };
        let lengths = lengths.iter().filter_map(Length::value);
        Ok(Some(LooseUniform {
            name: module.name(global.id).unwrap_or_else(|| format!("location_{location}")),
            location,
            locations: self.reader.uniform_locations(global.ty, 0)?,
            description: lengths.fold(base, |text, length| format!("{text}[{length}]")),
        }))
    }

    /// A block in a heap has no variable: it is the laid-out block that nothing else leads to.
    fn heap_blocks(&mut self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
        if reflection.heap_variables.is_empty() {
            return Ok(());
        }
        let module = &self.reader.module;
        let mut held = BTreeSet::new();
        held.extend(module.globals.iter().map(|global| global.ty));
        for ty in module.declarations.iter().filter(|ty| ty.op == Op::TypeStruct) {
            let id = ty.operand(0)?;
            if (module.has(id, Decoration::Block) || module.has(id, Decoration::BufferBlock))
                && module.member_has(id, 0, Decoration::Offset)
                && !self.layouts.has_met(id)
                && !held.contains(&id)
            {
                let name = names::structure(module, id).unwrap_or_else(|| "heap_block".into());
                let block = Some(self.layouts.block(id, &name)?);
                reflection.heap_variables.push(HeapVariable { name, block });
            }
        }
        Ok(())
    }
}

/// Whether push constants lie in one of NVIDIA's further banks, which are in no layout's range.
fn is_banked(module: &Module, global: Global) -> bool {
    let is_set = |id| module.value(id, Decoration::BankNV).is_some_and(|bank| bank != 0);
    is_set(global.id) || is_set(global.ty)
}

/// An HLSL file may declare a block for each of its entry points, and all land in every module.
fn keep_one_push_block_each(reflection: &mut Reflection) -> Result<(), Diagnostic> {
    let blocks = &mut reflection.push_constants;
    for (index, entry) in reflection.entry_points.iter().enumerate() {
        let mut used = blocks.iter().filter(|push| push.used_by.contains(&index));
        if let (Some(first), Some(second)) = (used.next(), used.next()) {
            return Err(Diagnostic::error(format!(
                "`{}` uses two push-constant blocks, `{}` and `{}`, and may have only one",
                entry.name, first.name, second.name
            ))
            .about(&second.name));
        }
    }
    if blocks.len() > 1 {
        blocks.retain(|push| !push.used_by.is_empty());
    }
    Ok(())
}
