//! Mends the SPIR-V that naga writes, where Vulkan's validation would refuse it.

use rspirv::dr::{Builder, Instruction, Operand};
use spirv::{BuiltIn, Capability, Op, StorageClass};

use super::fault::Fault;

pub fn apply(out: &mut Builder, minor_version: u32) -> Result<(), Fault> {
    let of_subgroups = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
    if minor_version < 3 && of_subgroups.filter_map(Capability::from_u32).any(|it| has(out, it)) {
        return Err(
            Fault::new("subgroup operations need Vulkan 1.1").helping("set a newer `target`")
        );
    }
    allow_open_binding_arrays(out);
    let is_mask = |it: &&Instruction| it.operands.get(2) == Some(&BuiltIn::SampleMask.into());
    let masks = out.module_ref().annotations.iter().filter(is_mask);
    for variable in Vec::from_iter(masks.map(|it| it.operands[0].unwrap_id_ref())) {
        make_array(out, variable);
    }
    Ok(())
}

fn has(out: &Builder, capability: Capability) -> bool {
    out.module_ref().capabilities.iter().any(|it| it.operands[0] == capability.into())
}

pub fn require(out: &mut Builder, capability: Capability) {
    if !has(out, capability) {
        out.capability(capability);
    }
}

/// wgpu gives each such array a length, so naga never declares that one has none.
fn allow_open_binding_arrays(out: &mut Builder) {
    const EXTENSION: &str = "SPV_EXT_descriptor_indexing";
    let globals = &out.module_ref().types_global_values;
    let definition = |id| globals.iter().find(|it| it.result_id == id);
    let is_open = |variable: &Instruction| {
        let pointee = definition(variable.result_type).and_then(|it| it.operands[1].id_ref_any());
        definition(pointee).is_some_and(|it| it.class.opcode == Op::TypeRuntimeArray)
    };
    if globals.iter().filter(|it| it.class.opcode == Op::Variable).any(is_open) {
        require(out, Capability::RuntimeDescriptorArray);
        if out.module_ref().extensions.iter().all(|it| it.operands[0] != EXTENSION.into()) {
            out.extension(EXTENSION);
        }
    }
}

/// Vulkan's sample mask is an array, and naga writes it as one number.
fn make_array(out: &mut Builder, variable: u32) {
    let globals = &mut out.module_mut().types_global_values;
    let Some(at) = globals.iter().position(|it| it.result_id == Some(variable)) else { return };
    let mut declaration = globals.remove(at);
    let (pointer, class): (_, StorageClass) =
        (declaration.result_type, declaration.operands[0].unwrap_storage_class());
    let number = out.type_int(32, 0);
    let [zero, one] = [0, 1].map(|value| out.constant_bit32(number, value));
    // A type of its own, since one that naga wrote has a stride.
    let array = out.id();
    out.type_array_id(Some(array), number, one);
    declaration.result_type = Some(out.type_pointer(None, class, array));
    out.module_mut().types_global_values.push(declaration);
    let mut functions = std::mem::take(&mut out.module_mut().functions);
    for block in functions.iter_mut().flat_map(|it| &mut it.blocks) {
        for mut it in std::mem::take(&mut block.instructions) {
            if matches!(it.class.opcode, Op::Load | Op::Store)
                && it.operands[0] == Operand::IdRef(variable)
            {
                let (element, path) = (out.id(), [variable, zero].map(Operand::IdRef));
                block.instructions.push(Instruction::new(
                    Op::AccessChain,
                    pointer,
                    Some(element),
                    path.into(),
                ));
                it.operands[0] = Operand::IdRef(element);
            }
            block.instructions.push(it);
        }
    }
    out.module_mut().functions = functions;
}
