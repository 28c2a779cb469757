//! A descriptor set that knows its layout.

use core::hash::{Hash, Hasher};

use ash::vk;

/// A descriptor set that knows where it is bound.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AllocatedSet {
    /// The set.
    pub handle: vk::DescriptorSet,
    /// Its number in the layout.
    pub number: u32,
    /// The identity of its layout, if we allocated it.
    pub(super) layout: Option<u64>,
}

impl AllocatedSet {
    /// A set that you allocated yourself, from the entry `number` of
    /// [`PipelineLayout::set_layouts`](super::PipelineLayout::set_layouts). Nothing checks that.
    pub const fn new(handle: vk::DescriptorSet, number: u32) -> Self {
        Self { handle, number, layout: None }
    }
}

impl PartialEq for AllocatedSet {
    fn eq(&self, other: &Self) -> bool {
        (self.handle, self.number) == (other.handle, other.number)
    }
}

impl Eq for AllocatedSet {}

impl Hash for AllocatedSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.handle, self.number).hash(state);
    }
}
