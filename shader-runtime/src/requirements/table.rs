//! The needs that a shader's interface shows, and those that several rules share.

use super::Requirement::{self, Extension};
use super::extensions::*;
use super::{core_feature as core, feature};

pub const SPIRV_1_4: Requirement = Extension(&KHR_SPIRV_1_4);
pub const RELAXED_LAYOUT: Requirement = Extension(&KHR_RELAXED_BLOCK_LAYOUT);
pub const UNIFORM_STD430: Requirement =
    feature("uniformBufferStandardLayout", &KHR_UNIFORM_BUFFER_STANDARD_LAYOUT);
pub const SCALAR_LAYOUT: Requirement = feature("scalarBlockLayout", &EXT_SCALAR_BLOCK_LAYOUT);
pub const MESH: Requirement = feature("meshShader", &EXT_MESH_SHADER);
pub const TASK: Requirement = feature("taskShader", &EXT_MESH_SHADER);
pub const MESH_NV: Requirement = feature("meshShader", &NV_MESH_SHADER);
pub const TASK_NV: Requirement = feature("taskShader", &NV_MESH_SHADER);
pub const ACCELERATION_STRUCTURE: Requirement =
    feature("accelerationStructure", &KHR_ACCELERATION_STRUCTURE);
pub const FRAGMENT_STORES: Requirement = core("fragmentStoresAndAtomics", 0);
pub const VERTEX_STORES: Requirement = core("vertexPipelineStoresAndAtomics", 0);
pub const DUAL_SOURCE_BLEND: Requirement = core("dualSrcBlend", 0);
pub const PARTIALLY_BOUND: Requirement =
    feature("descriptorBindingPartiallyBound", &EXT_DESCRIPTOR_INDEXING);
pub const MUTABLE_DESCRIPTORS: Requirement =
    feature("mutableDescriptorType", &EXT_MUTABLE_DESCRIPTOR_TYPE);
pub const MAINTENANCE_4: Requirement = feature("maintenance4", &KHR_MAINTENANCE4);
