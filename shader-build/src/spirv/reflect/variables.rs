//! Reflects resources, push constants and the other variables that a program supplies.

use std::collections::BTreeSet;

use super::declared::DeclaredTypes;
use super::layout::Layouts;
use super::usage::Usage;
use super::{Descriptor, Reader, names};
use crate::model::{
    DescriptorKind, Diagnostic, HeapVariable, Length, LooseUniform, PushConstants, Reflection,
    Resource, ShaderRecord, StructId,
};
use crate::spirv::module::{Global, Module, Producer};
use crate::spirv::{Decoration, Op, StorageClass};

/// Reflects the global variables that the program supplies.
pub(super) struct Variables<'r, 'a> {
    pub reader: &'r Reader<'a>,
    pub layouts: Layouts<'r, 'a>,
    pub declared: DeclaredTypes,
    /// For each entry point, the ids that its code mentions.
    pub used: Vec<BTreeSet<u32>>,
}

impl Variables<'_, '_> {
    fn used_by(&self, id: u32) -> Vec<usize> {
        (0..self.used.len()).filter(|&entry| self.used[entry].contains(&id)).collect()
    }

    pub fn resources(
        &mut self,
        usage: &Usage,
        reflection: &mut Reflection,
    ) -> Result<(), Diagnostic> {
        let module = &self.reader.module;
        let mut descriptors = self.reader.descriptors()?;
        // A nameless struct is named after its first user, who must not depend on the code.
        descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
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
            let declared = self.declared.at(Some((set, descriptor.binding)));
            let block = descriptor.block.map(|own| declared.map_or(own, |it| it.0));
            let block_name = block.and_then(|block| names::structure(module, block));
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
            let size = declared.map(|it| it.1);
            let block = block.map(|block| self.layouts.sized_block(block, block_name, size));
            reflection.resources.push(Resource {
                block: block.transpose()?,
                access: self.reader.access(&descriptor)?,
                count: descriptor.count,
                implied_length: None,
                comparison: usage.compared.contains(&id)
                    || (kind == DescriptorKind::Sampler && declared.is_some()),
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
        let declared =
            self.declared.at(None).filter(|_| global.class == StorageClass::PushConstant);
        let (ty, size) = declared.map_or((global.ty, None), |(ty, size)| (ty, Some(size)));
        let block_name = names::structure(module, ty);
        let name = names::variable(module, global.id).or_else(|| block_name.clone());
        let name = name.unwrap_or_else(|| fallback.into());
        let block = self.layouts.sized_block(ty, block_name.as_ref().unwrap_or(&name), size)?;
        Ok((name, block))
    }

    pub fn others(&mut self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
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
    pub fn heap_blocks(&mut self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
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
