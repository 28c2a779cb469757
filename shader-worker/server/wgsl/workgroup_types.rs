//! Gives workgroup memory types of its own.
//!
//! naga states the offsets and strides of every type, and Vulkan forbids those in workgroup memory.

use std::collections::HashMap;

use rspirv::dr::{Builder, Instruction, Operand};
use spirv::{Op, StorageClass};

/// A whole struct or array is converted with `OpCopyLogical`, which the parent spells out before SPIR-V 1.4.
pub fn drop_layouts(out: &mut Builder) {
    let globals = std::mem::take(&mut out.module_mut().types_global_values);
    let mut types = PlainTypes { out, globals: Vec::new(), twins: HashMap::new() };
    // For each pointer type that is changed, what it now points to.
    let mut pointees = HashMap::new();
    for mut instruction in globals {
        if instruction.class.opcode == Op::TypePointer
            && let [Operand::StorageClass(StorageClass::Workgroup), Operand::IdRef(ty)] =
                &mut instruction.operands[..]
        {
            let plain = types.twin(*ty);
            pointees.extend(instruction.result_id.filter(|_| plain != *ty).map(|id| (id, plain)));
            *ty = plain;
        }
        types.globals.push(instruction);
    }
    let PlainTypes { out, mut globals, .. } = types;
    let mut functions = std::mem::take(&mut out.module_mut().functions);
    let all = globals.iter().chain(functions.iter().flat_map(|it| it.all_inst_iter()));
    let plain_type_at = HashMap::<u32, u32>::from_iter(
        all.filter_map(|it| Some((it.result_id?, *pointees.get(&it.result_type?)?))),
    );
    let zeros = globals.iter().filter(|it| it.class.opcode == Op::ConstantNull);
    let zeros = Vec::from_iter(zeros.filter_map(|it| it.result_id));
    for block in functions.iter_mut().flat_map(|it| &mut it.blocks) {
        for mut it in std::mem::take(&mut block.instructions) {
            let is_access = matches!(it.class.opcode, Op::Load | Op::Store);
            let Some(&plain) =
                is_access.then(|| plain_type_at.get(&it.operands[0].unwrap_id_ref())).flatten()
            else {
                block.instructions.push(it);
                continue;
            };
            let id = out.id();
            if it.class.opcode == Op::Load {
                let copy = Instruction::new(
                    Op::CopyLogical,
                    it.result_type,
                    it.result_id,
                    vec![Operand::IdRef(id)],
                );
                (it.result_type, it.result_id) = (Some(plain), Some(id));
                block.instructions.extend([it, copy]);
                continue;
            }
            // naga zeroes all workgroup memory, and a copy of that could be very long when spelled out.
            match std::mem::replace(&mut it.operands[1], Operand::IdRef(id)) {
                value if zeros.contains(&value.unwrap_id_ref()) => {
                    globals.push(Instruction::new(
                        Op::ConstantNull,
                        Some(plain),
                        Some(id),
                        Vec::new(),
                    ));
                }
                value => block.instructions.push(Instruction::new(
                    Op::CopyLogical,
                    Some(plain),
                    Some(id),
                    vec![value],
                )),
            }
            block.instructions.push(it);
        }
    }
    let module = out.module_mut();
    (module.types_global_values, module.functions) = (globals, functions);
}

struct PlainTypes<'a> {
    out: &'a mut Builder,
    globals: Vec<Instruction>,
    twins: HashMap<u32, u32>,
}

impl PlainTypes<'_> {
    /// A type like `ty` that has its names and no decorations.
    fn twin(&mut self, ty: u32) -> u32 {
        if let Some(known) = self.twins.get(&ty) {
            return *known;
        }
        let is_aggregate =
            |it: &&Instruction| matches!(it.class.opcode, Op::TypeStruct | Op::TypeArray);
        let found = self.globals.iter().find(|it| it.result_id == Some(ty));
        let Some(mut twin) = found.filter(is_aggregate).cloned() else { return ty };
        for part in &mut twin.operands {
            *part = Operand::IdRef(self.twin(part.unwrap_id_ref()));
        }
        let id = self.out.id();
        twin.result_id = Some(id);
        self.globals.push(twin);
        self.twins.insert(ty, id);
        let names = &mut self.out.module_mut().debug_names;
        let mut own =
            Vec::from_iter(names.iter().filter(|it| it.operands[0] == Operand::IdRef(ty)).cloned());
        own.iter_mut().for_each(|it| it.operands[0] = Operand::IdRef(id));
        names.extend(own);
        id
    }
}
