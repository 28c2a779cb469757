//! What atomic operations and the scopes of memory need.

use alloc::vec::Vec;

use super::extensions::*;
use super::module::{Module, Number};
use super::op::{self, class, scope};
use super::{Requirement, feature};

const MEMORY_MODEL: Requirement = feature("vulkanMemoryModel", &KHR_VULKAN_MEMORY_MODEL);
const DEVICE_SCOPE: Requirement = feature("vulkanMemoryModelDeviceScope", &KHR_VULKAN_MEMORY_MODEL);

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    for instruction in module.instructions() {
        let memory_scope = match instruction {
            (op::ATOMIC_STORE, &[pointer, scope, _, value])
            | (
                op::ATOMIC_LOAD..=op::ATOMIC_XOR
                | op::ATOMIC_F_MIN
                | op::ATOMIC_F_MAX
                | op::ATOMIC_F_ADD,
                &[_, value, pointer, scope, ..],
            ) => {
                all.extend(of_atomic(module, instruction.0, pointer, value));
                scope
            }
            (op::MEMORY_BARRIER, &[scope, _])
            | (
                op::CONTROL_BARRIER | op::CONTROL_BARRIER_ARRIVE | op::CONTROL_BARRIER_WAIT,
                &[_, scope, _],
            ) => scope,
            _ => continue,
        };
        // Loads and stores have scopes only under Vulkan's model, where a capability covers them.
        match module.constant(memory_scope) {
            Some(scope::DEVICE) if all.contains(&MEMORY_MODEL) => all.push(DEVICE_SCOPE),
            // Turning the model on forbids this scope even to shaders that know nothing of it.
            Some(scope::DEVICE) => {
                all.push(Requirement::Conditional { when: &MEMORY_MODEL, then: &DEVICE_SCOPE });
            }
            Some(scope::QUEUE_FAMILY) => all.push(MEMORY_MODEL),
            _ => {}
        }
    }
}

/// The features for plain access, adding, and the minimum and maximum, of floats in one place.
macro_rules! floats {
    ($place:literal $width:literal $extension:ident) => {
        [
            feature(concat!("shader", $place, "Float", $width, "Atomics"), &$extension),
            feature(concat!("shader", $place, "Float", $width, "AtomicAdd"), &$extension),
            feature(
                concat!("shader", $place, "Float", $width, "AtomicMinMax"),
                &EXT_SHADER_ATOMIC_FLOAT2,
            ),
        ]
    };
}

enum Place {
    Buffer,
    Shared,
    Image,
}

fn of_atomic(module: &Module, opcode: u32, pointer: u32, value: u32) -> Option<Requirement> {
    use {Number::*, Place::*};
    let place = match module.storage_class(pointer)? {
        class::UNIFORM | class::STORAGE_BUFFER | class::PHYSICAL_STORAGE_BUFFER => Buffer,
        class::WORKGROUP | class::TASK_PAYLOAD_WORKGROUP => Shared,
        class::IMAGE => Image,
        _ => return None,
    };
    if let (op::TYPE_VECTOR, _) = module.get_type(module.type_of(value)?)? {
        return Some(feature("shaderFloat16VectorAtomics", &NV_SHADER_ATOMIC_FLOAT16_VECTOR));
    }
    let [plain, add, min_max] = match (place, module.number_of(value)?) {
        (Buffer, Int(64)) => [feature("shaderBufferInt64Atomics", &KHR_SHADER_ATOMIC_INT64); 3],
        (Shared, Int(64)) => [feature("shaderSharedInt64Atomics", &KHR_SHADER_ATOMIC_INT64); 3],
        (Image, Int(64)) => [feature("shaderImageInt64Atomics", &EXT_SHADER_IMAGE_ATOMIC_INT64); 3],
        (Buffer, Float(16)) => floats!("Buffer" 16 EXT_SHADER_ATOMIC_FLOAT2),
        (Buffer, Float(32)) => floats!("Buffer" 32 EXT_SHADER_ATOMIC_FLOAT),
        (Buffer, Float(64)) => floats!("Buffer" 64 EXT_SHADER_ATOMIC_FLOAT),
        (Shared, Float(16)) => floats!("Shared" 16 EXT_SHADER_ATOMIC_FLOAT2),
        (Shared, Float(32)) => floats!("Shared" 32 EXT_SHADER_ATOMIC_FLOAT),
        (Shared, Float(64)) => floats!("Shared" 64 EXT_SHADER_ATOMIC_FLOAT),
        (Image, Float(32)) => floats!("Image" 32 EXT_SHADER_ATOMIC_FLOAT),
        _ => return None,
    };
    Some(match opcode {
        op::ATOMIC_F_ADD => add,
        op::ATOMIC_F_MIN | op::ATOMIC_F_MAX => min_max,
        _ => plain,
    })
}
