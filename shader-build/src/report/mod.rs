//! A module's reflection for people and for programs: what `cargo shader reflect` prints.

mod json;
mod table;

pub use json::json;
pub use table::table;

use crate::model::{Access, DescriptorKind, Reflection, Resource};

/// The bytes that a buffer needs for the fixed part of its block.
fn block_size(reflection: &Reflection, resource: &Resource) -> u32 {
    let size = resource.block.map_or(0, |block| reflection[block].size);
    if resource.kind == DescriptorKind::UniformBuffer { size.next_multiple_of(16) } else { size }
}

fn access(access: Access) -> &'static str {
    match (access.read, access.write) {
        (true, true) => "read_write",
        (true, false) => "read",
        (false, true) => "write",
        (false, false) => "none",
    }
}
