//! The needs of single instructions and execution modes that no other file here covers.

use alloc::vec::Vec;

use super::extensions::*;
use super::module::{Instruction, Module, Number};
use super::op::{self, class, scope};
use super::{Requirement, feature, table};
use crate::Stage;

// Execution modes.
const POINT_MODE: u32 = 10;
const ISOLINES: u32 = 25;
const OUTPUT_POINTS: u32 = 27;
const LOCAL_SIZE_ID: u32 = 38;
const DERIVATIVE_GROUP_QUADS: u32 = 5289;
const DERIVATIVE_GROUP_LINEAR: u32 = 5290;

// Capabilities.
const INTERPOLATION_FUNCTION: u32 = 52;
const TILE_SHADING: u32 = 4495;

// An image operand, a decoration and a built-in.
const OFFSET: u32 = 0x10;
const BUILT_IN: u32 = 11;
const POINT_SIZE: u32 = 1;

/// A feature that every full Vulkan device has, but one like MoltenVK's must turn on.
macro_rules! if_subset {
    ($name:literal) => {{
        static SUBSET: Requirement = Requirement::Extension(&KHR_PORTABILITY_SUBSET);
        static FEATURE: Requirement = feature($name, &KHR_PORTABILITY_SUBSET);
        Requirement::Conditional { when: &SUBSET, then: &FEATURE }
    }};
}

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    all.extend(module.instructions().filter_map(|it| of_instruction(module, it)));
    match (module.stage, module.has_mode(OUTPUT_POINTS)) {
        (Stage::Geometry, false) if has_several_streams(module) => {
            all.push(Requirement::Property("transformFeedbackStreamsLinesTriangles"));
        }
        (Stage::Mesh, true) if !may_write_point_size(module) => {
            all.push(feature("maintenance5", &KHR_MAINTENANCE5));
        }
        _ => {}
    }
}

fn of_instruction(module: &Module, instruction: Instruction) -> Option<Requirement> {
    let is_in_tile = |pointer| module.storage_class(pointer) == Some(class::TILE_ATTACHMENT);
    let is_from_tile = |&value: &u32| match module.source(value) {
        Some((op::LOAD, &[_, _, pointer, ..])) => is_in_tile(pointer),
        _ => false,
    };
    Some(match instruction {
        (op::EXECUTION_MODE_ID, [_, LOCAL_SIZE_ID, ..]) => table::MAINTENANCE_4,
        (op::EXECUTION_MODE, [_, DERIVATIVE_GROUP_QUADS | DERIVATIVE_GROUP_LINEAR])
            if matches!(module.stage, Stage::Mesh | Stage::Task) =>
        {
            Requirement::Property("meshAndTaskShaderDerivatives")
        }
        (op::EXECUTION_MODE, [_, ISOLINES]) => if_subset!("tessellationIsolines"),
        (op::EXECUTION_MODE, [_, POINT_MODE]) => if_subset!("tessellationPointMode"),
        (op::CAPABILITY, [INTERPOLATION_FUNCTION]) => {
            if_subset!("shaderSampleRateInterpolationFunctions")
        }
        (op::TYPE_ACCELERATION_STRUCTURE, _)
            if !module.extensions.contains(&"SPV_NV_ray_tracing") =>
        {
            table::ACCELERATION_STRUCTURE
        }
        (op::READ_CLOCK, &[_, _, shared_by]) => match module.constant(shared_by)? {
            scope::SUBGROUP => feature("shaderSubgroupClock", &KHR_SHADER_CLOCK),
            scope::DEVICE => feature("shaderDeviceClock", &KHR_SHADER_CLOCK),
            _ => return None,
        },
        (op::BIT_FIELD_INSERT..=op::BIT_COUNT, &[_, _, base, ..])
            if module.number_of(base)? != Number::Int(32) =>
        {
            feature("maintenance9", &KHR_MAINTENANCE9)
        }
        (op::CAPABILITY, [TILE_SHADING]) if module.stage == Stage::Fragment => {
            feature("tileShadingFragmentStage", &QCOM_TILE_SHADING)
        }
        (op::IMAGE_TEXEL_POINTER, &[_, _, image, ..]) if is_in_tile(image) => {
            feature("tileShadingAtomicOps", &QCOM_TILE_SHADING)
        }
        (opcode, operands)
            if op::is_image_processing(opcode) && operands.iter().any(is_from_tile) =>
        {
            feature("tileShadingImageProcessing", &QCOM_TILE_SHADING)
        }
        (opcode, operands) if operands.get(op::image_operands(opcode)?)? & OFFSET != 0 => {
            feature("maintenance8", &KHR_MAINTENANCE8)
        }
        _ => return None,
    })
}

fn has_several_streams(module: &Module) -> bool {
    let mut streams = module.instructions().filter_map(|instruction| match instruction {
        (op::EMIT_VERTEX, _) => Some(0),
        (op::EMIT_STREAM_VERTEX, &[stream]) => module.constant(stream),
        _ => None,
    });
    streams.next().is_some_and(|first| streams.any(|other| other != first))
}

/// Compilers declare it in every block of vertices, so only a way to its member counts.
fn may_write_point_size(module: &Module) -> bool {
    module.instructions().any(|instruction| match instruction {
        (op::DECORATE, [_, BUILT_IN, POINT_SIZE]) => true,
        (op::MEMBER_DECORATE, &[block, member, BUILT_IN, POINT_SIZE]) => {
            let is_block = |pointer| {
                module.type_of(pointer).and_then(|it| module.element_behind(it)) == Some(block)
            };
            module.instructions().any(|instruction| match instruction {
                (
                    op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN,
                    &[_, _, base, ref indices @ ..],
                ) => {
                    // The vertex comes first. A way that stops at it may go on to any member.
                    is_block(base)
                        && indices.get(1).is_none_or(|&it| module.constant(it) == Some(member))
                }
                (op::STORE | op::COPY_MEMORY, &[target, ..]) => is_block(target),
                _ => false,
            })
        }
        _ => false,
    })
}
