//! What subgroup operations need beyond their capabilities.

use alloc::vec::Vec;

use super::extensions::*;
use super::module::{Module, Number};
use super::op::{self, scope};
use super::{Requirement, core_feature, feature};
use crate::Stage;

/// An execution mode.
const UNIFORM_CONTROL_FLOW: u32 = 4421;

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    let is_subgroup = |id| module.constant(id) == Some(scope::SUBGROUP);
    let (own_functions, mut is_own) = (module.own_functions(), false);
    for (opcode, operands) in module.instructions() {
        let uses_subgroups = match (opcode, operands) {
            (
                op::GROUP_ELECT..=op::GROUP_QUAD_SWAP
                | op::GROUP_ROTATE
                | op::GROUP_QUAD_ALL
                | op::GROUP_QUAD_ANY
                | op::GROUP_PARTITION,
                _,
            ) => {
                of_operation(module, opcode, operands, all);
                is_own
            }
            (op::FUNCTION, [_, id, ..]) => {
                is_own = own_functions.contains(id);
                false
            }
            (op::CONTROL_BARRIER, &[scope, ..]) => is_own && is_subgroup(scope),
            (op::EXECUTION_MODE, [entry, UNIFORM_CONTROL_FLOW]) => own_functions.contains(entry),
            _ => false,
        };
        // Built-ins like `gl_SubgroupSize` declare the capability too, but any stage may read them.
        if uses_subgroups {
            all.push(Requirement::SubgroupStage(module.stage));
        }
        let is_quad = matches!(
            opcode,
            op::GROUP_QUAD_BROADCAST
                | op::GROUP_QUAD_SWAP
                | op::GROUP_QUAD_ALL
                | op::GROUP_QUAD_ANY
        );
        if is_quad && is_own && !matches!(module.stage, Stage::Fragment | Stage::Compute) {
            all.push(Requirement::Property("quadOperationsInAllStages"));
        }
    }
}

fn of_operation(module: &Module, opcode: u32, operands: &[u32], all: &mut Vec<Requirement>) {
    let number = match (opcode, operands) {
        (op::GROUP_ALL_EQUAL | op::GROUP_PARTITION, &[.., value]) => module.number_of(value),
        (_, &[result_type, ..]) => module.number(result_type),
        _ => None,
    };
    if matches!(number, Some(Number::Int(8 | 16 | 64) | Number::Float(16))) {
        all.push(feature("shaderSubgroupExtendedTypes", &KHR_SHADER_SUBGROUP_EXTENDED_TYPES));
    }
    match (opcode, operands) {
        (op::GROUP_BROADCAST | op::GROUP_QUAD_BROADCAST, &[.., id]) if !module.is_constant(id) => {
            all.push(core_feature("subgroupBroadcastDynamicId", 2));
        }
        (op::GROUP_ROTATE, [_, _, _, _, _, _cluster_size]) => {
            all.push(feature("shaderSubgroupRotateClustered", &KHR_SHADER_SUBGROUP_ROTATE));
        }
        _ => {}
    }
}
