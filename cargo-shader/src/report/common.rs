//! What both forms of the report say in the same way.

use shader_build::internal::model::{Access, DescriptorKind, Reflection, Resource};

/// The bytes that a buffer needs for the fixed part of its block.
pub(super) fn block_size(reflection: &Reflection, resource: &Resource) -> u32 {
    let Some(block) = resource.block.map(|id| &reflection[id]) else { return 0 };
    // Only WGSL states the size of a buffer's struct.
    let size = block.pointer_stride.unwrap_or(block.size);
    if resource.kind == DescriptorKind::UniformBuffer { size.next_multiple_of(16) } else { size }
}

pub(super) fn access(access: Access) -> &'static str {
    match (access.read, access.write) {
        (true, true) => "read_write",
        (true, false) => "read",
        (false, true) => "write",
        (false, false) => "none",
    }
}
