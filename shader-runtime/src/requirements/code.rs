//! The needs that show only in a module's instructions.

use alloc::vec::Vec;

use super::{Requirement, of_capability, table};
use crate::spirv::instructions;
use crate::{DescriptorKind, Shader};

// Opcodes.
const EXECUTION_MODE: u32 = 16;
const TYPE_INT: u32 = 21;
const TYPE_FLOAT: u32 = 22;
const TYPE_VECTOR: u32 = 23;
const CONSTANT: u32 = 43;
const CONSTANT_NULL: u32 = 46;
const SPEC_CONSTANT: u32 = 50;
const SPEC_CONSTANT_OP: u32 = 52;
const VARIABLE: u32 = 59;
const ACCESS_CHAIN: u32 = 65;
const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
const DECORATE: u32 = 71;
const EXECUTION_MODE_ID: u32 = 331;
const FIRST_SUBGROUP_OPERATION: u32 = 333;
const LAST_SUBGROUP_OPERATION: u32 = 366;

// Decorations, execution modes and a storage class.
const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;
const LOCAL_SIZE_ID: u32 = 38;
const WORKGROUP: u32 = 4;
const DENORM_PRESERVE: u32 = 4459;
const ROUNDING_MODE_RTZ: u32 = 4463;

macro_rules! by_width {
    ($($name:literal)*) => { [$([concat!($name, 16), concat!($name, 32), concat!($name, 64)]),*] };
}

/// The properties for the execution modes from [`DENORM_PRESERVE`] on.
const FLOAT_CONTROLS: [[&str; 3]; 5] = by_width!(
    "shaderDenormPreserveFloat" "shaderDenormFlushToZeroFloat"
    "shaderSignedZeroInfNanPreserveFloat" "shaderRoundingModeRTEFloat" "shaderRoundingModeRTZFloat"
);

pub(super) fn scan(shader: &Shader, all: &mut Vec<Requirement>) {
    let (mut extended_types, mut constants) = (Vec::new(), Vec::new());
    let (mut sets, mut bindings) = (Vec::new(), Vec::new());
    for instruction in instructions(shader.spirv()) {
        match instruction {
            (EXECUTION_MODE_ID, [_, LOCAL_SIZE_ID, ..]) => all.push(table::LOCAL_SIZE_ID),
            (EXECUTION_MODE, &[_, mode @ DENORM_PRESERVE..=ROUNDING_MODE_RTZ, width]) => {
                let names = FLOAT_CONTROLS[(mode - DENORM_PRESERVE) as usize];
                all.extend(names.get(width as usize / 32).copied().map(Requirement::Property));
            }
            (VARIABLE, [_, _, WORKGROUP, _initializer]) => all.push(table::ZEROED_WORKGROUP),
            (TYPE_INT, &[id, 8 | 16 | 64, _]) | (TYPE_FLOAT, &[id, 16]) => extended_types.push(id),
            (TYPE_VECTOR, [id, of, _]) if extended_types.contains(of) => extended_types.push(*id),
            (FIRST_SUBGROUP_OPERATION..=LAST_SUBGROUP_OPERATION, [result_type, ..])
                if extended_types.contains(result_type) =>
            {
                all.push(table::SUBGROUP_EXTENDED_TYPES);
            }
            (DECORATE, &[id, DESCRIPTOR_SET, set]) => sets.push((id, set)),
            (DECORATE, &[id, BINDING, binding]) => bindings.push((id, binding)),
            (CONSTANT | CONSTANT_NULL | SPEC_CONSTANT | SPEC_CONSTANT_OP, &[_, id, ..]) => {
                constants.push(id);
            }
            // Compilers leave out the capabilities for indexing descriptors with a variable.
            (ACCESS_CHAIN | IN_BOUNDS_ACCESS_CHAIN, &[_, _, base, index, ..]) => {
                let number = |of: &[(u32, u32)]| of.iter().find(|it| it.0 == base).map(|it| it.1);
                if let Some(binding) = number(&bindings)
                    && let Some(binding) =
                        shader.layout().set(number(&sets).unwrap_or(0)).binding(binding)
                    && binding.is_array()
                    && !constants.contains(&index)
                {
                    all.extend(dynamic_indexing(binding.kind()).unwrap_or_default());
                }
            }
            _ => {}
        }
    }
}

/// The needs of the capability `..ArrayDynamicIndexing` for `kind`.
fn dynamic_indexing(kind: DescriptorKind) -> Option<&'static [Requirement]> {
    use DescriptorKind::*;
    let capability = match kind {
        UniformBuffer => 28,
        Sampler | SampledImage | CombinedImageSampler => 29,
        StorageBuffer => 30,
        StorageImage => 31,
        InputAttachment => 5303,
        UniformTexelBuffer => 5304,
        StorageTexelBuffer => 5305,
        _ => return None,
    };
    of_capability(capability, &[])
}
