//! What cooperative matrices and vectors need beyond their capabilities.

use alloc::vec::Vec;

use super::Requirement::{self, ExtensionStage, Property};
use super::extensions::*;
use super::feature;
use super::module::{Module, Number};
use super::op::{self, scope};
use crate::Stage;

const ACCUMULATE_16: Requirement = Property("cooperativeVectorTrainingFloat16Accumulation");
const ACCUMULATE_32: Requirement = Property("cooperativeVectorTrainingFloat32Accumulation");

// Component types.
const FLOAT_16: u32 = 0;
const FLOAT_32: u32 = 1;

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    // Each of the extensions always supports compute shaders.
    let in_stage = |extension| {
        (module.stage != Stage::Compute).then_some(ExtensionStage(extension, module.stage))
    };
    for instruction in module.instructions() {
        match instruction {
            (op::TYPE_COOPERATIVE_MATRIX, &[_, _, shared_by, ..]) => {
                all.extend(in_stage(&KHR_COOPERATIVE_MATRIX));
                if module.constant(shared_by) == Some(scope::WORKGROUP) {
                    all.push(feature("cooperativeMatrixWorkgroupScope", &NV_COOPERATIVE_MATRIX2));
                }
            }
            (op::TYPE_COOPERATIVE_MATRIX_NV, _) => all.extend(in_stage(&NV_COOPERATIVE_MATRIX)),
            // Long vectors have the same opcode.
            (op::TYPE_VECTOR_ID, _) if module.extensions.contains(&"SPV_NV_cooperative_vector") => {
                all.extend(in_stage(&NV_COOPERATIVE_VECTOR));
            }
            (op::REDUCE_SUM_ACCUMULATE, &[_, _, vector]) => match module.number_of(vector) {
                Some(Number::Float(16)) => all.push(ACCUMULATE_16),
                Some(Number::Float(32)) => all.push(ACCUMULATE_32),
                _ => {}
            },
            (op::OUTER_PRODUCT_ACCUMULATE, &[_, _, _, _, _, component, ..]) => {
                match module.constant(component) {
                    Some(FLOAT_16) => all.push(ACCUMULATE_16),
                    Some(FLOAT_32) => all.push(ACCUMULATE_32),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
