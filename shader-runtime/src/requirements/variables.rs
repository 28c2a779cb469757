//! What a module's variables need, by their types, storage classes and decorations.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::extensions::*;
use super::module::Module;
use super::op::{self, class};
use super::{Requirement, feature, of_capability};

// Decorations.
const BLOCK: u32 = 2;
const BUFFER_BLOCK: u32 = 3;
const NON_WRITABLE: u32 = 24;
const NON_READABLE: u32 = 25;
const INPUT_ATTACHMENT_INDEX: u32 = 43;

// Operands of an image's type.
const SUBPASS_DATA: u32 = 6;
const TILE_IMAGE_DATA: u32 = 4173;
const STORAGE: u32 = 2;
const UNKNOWN_FORMAT: u32 = 0;

// Capabilities.
const READ_WITHOUT_FORMAT: u32 = 55;
const WRITE_WITHOUT_FORMAT: u32 = 56;

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    // For each type, the widths of the numbers in it, or-ed together.
    let mut widths = BTreeMap::new();
    for instruction in module.instructions() {
        let of = |id: &u32| widths.get(id).copied().unwrap_or(0);
        let (id, own) = match instruction {
            (op::TYPE_INT | op::TYPE_FLOAT, &[id, width @ (8 | 16), ..]) => (id, width),
            (
                op::TYPE_VECTOR | op::TYPE_MATRIX | op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY,
                [id, part, ..],
            ) => (*id, of(part)),
            (op::TYPE_STRUCT, [id, members @ ..]) => {
                (*id, members.iter().fold(0, |so_far, member| so_far | of(member)))
            }
            // What a buffer reference points to is no variable.
            (op::TYPE_POINTER, [_, class @ class::PHYSICAL_STORAGE_BUFFER, target]) => {
                of_small_numbers(module, *class, of(target), all);
                continue;
            }
            (op::VARIABLE, &[pointer, id, class, ref initializer @ ..]) => {
                if class == class::WORKGROUP && !initializer.is_empty() {
                    let name = "shaderZeroInitializeWorkgroupMemory";
                    all.push(feature(name, &KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY));
                }
                if let Some(element) = module.element_behind(pointer) {
                    of_variable(module, id, class, (element, of(&element)), all);
                }
                continue;
            }
            _ => continue,
        };
        widths.insert(id, own);
    }
}

fn of_variable(
    module: &Module,
    id: u32,
    class: u32,
    (element, widths): (u32, u32),
    all: &mut Vec<Requirement>,
) {
    let lacks = |id, decoration| module.decoration(id, decoration).is_none();
    let class = match class {
        class::UNIFORM if !lacks(element, BUFFER_BLOCK) => class::STORAGE_BUFFER,
        class::WORKGROUP if lacks(element, BLOCK) => return,
        // A copy of an image has none of its decorations.
        class::PRIVATE | class::FUNCTION => return,
        _ => class,
    };
    of_small_numbers(module, class, widths, all);
    match module.get_type(element) {
        Some((op::TYPE_IMAGE, [_, SUBPASS_DATA, ..])) if lacks(id, INPUT_ATTACHMENT_INDEX) => {
            all.push(feature("dynamicRenderingLocalRead", &KHR_DYNAMIC_RENDERING_LOCAL_READ));
        }
        Some((op::TYPE_IMAGE, [_, SUBPASS_DATA | TILE_IMAGE_DATA, ..])) => {}
        // What the variable allows counts, even if no instruction makes use of it.
        Some((op::TYPE_IMAGE, [_, _, _, _, _, STORAGE, UNKNOWN_FORMAT, ..])) => {
            for (ban, capability) in
                [(NON_READABLE, READ_WITHOUT_FORMAT), (NON_WRITABLE, WRITE_WITHOUT_FORMAT)]
            {
                if lacks(id, ban) {
                    all.extend(of_capability(capability, module).unwrap_or_default());
                }
            }
        }
        Some((op::TYPE_STRUCT, &[.., last]))
            if class == class::UNIFORM
                && matches!(module.get_type(last), Some((op::TYPE_RUNTIME_ARRAY, _))) =>
        {
            let name = "shaderUniformBufferUnsizedArray";
            all.push(feature(name, &EXT_SHADER_UNIFORM_BUFFER_UNSIZED_ARRAY));
        }
        _ => {}
    }
}

/// With `Int16` or the like, a module may store small numbers and declare no capability for that.
fn of_small_numbers(module: &Module, class: u32, widths: u32, all: &mut Vec<Requirement>) {
    const UNTYPED_POINTERS: Requirement =
        feature("shaderUntypedPointers", &KHR_SHADER_UNTYPED_POINTERS);
    // Untyped pointers can reach them in whole words.
    if widths == 0 || all.contains(&UNTYPED_POINTERS) {
        return;
    }
    // The capabilities for 8 bits and for 16.
    let (bytes, halves) = match class {
        class::STORAGE_BUFFER | class::SHADER_RECORD_BUFFER | class::PHYSICAL_STORAGE_BUFFER => {
            (Some(4448), 4433)
        }
        class::UNIFORM => (Some(4449), 4434),
        class::PUSH_CONSTANT => (Some(4450), 4435),
        class::WORKGROUP => (Some(4429), 4430),
        class::INPUT | class::OUTPUT => (None, 4436),
        _ => return,
    };
    // The feature for 8 bits allows 16 as well.
    let capability = if widths & 8 != 0 { bytes } else { Some(halves) };
    all.extend(capability.and_then(|it| of_capability(it, module)).unwrap_or_default());
}
