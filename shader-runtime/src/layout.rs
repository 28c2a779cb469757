//! The layouts of descriptor sets and pipelines.

use bytemuck::Pod;

use crate::{Binding, Stages};

/// The bytes of push constants that some stages read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PushConstantRange {
    /// The stages.
    pub stages: Stages,
    /// The first byte, a multiple of 4.
    pub offset: u32,
    /// The number of bytes, a multiple of 4.
    pub size: u32,
}

#[doc(hidden)]
pub const fn push_range(stages: Stages, offset: u32, size: u32) -> PushConstantRange {
    PushConstantRange { stages, offset, size }
}

impl PushConstantRange {
    /// The byte after its last.
    pub const fn end(&self) -> u32 {
        self.offset + self.size
    }
}

/// A generated `Push` struct, which covers exactly its shader's range.
///
/// Implement it for a type of your own that the `types` setting puts in that struct's place.
pub trait PushConstants: Pod {
    /// Where that range starts.
    const OFFSET: u32;

    /// What tells a generated struct from others, and the stages of the shaders that declare it.
    #[doc(hidden)]
    const ORIGIN: Option<(u64, Stages)> = None;
}

/// The bindings of one descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SetLayout<'a> {
    number: u32,
    bindings: &'a [Binding],
}

#[doc(hidden)]
pub const fn set(number: u32, bindings: &[Binding]) -> SetLayout<'_> {
    SetLayout { number, bindings }
}

impl<'a> SetLayout<'a> {
    /// The number of the set.
    pub const fn number(&self) -> u32 {
        self.number
    }

    /// Its bindings, by number. A set that lies between others may have none.
    pub const fn bindings(&self) -> &'a [Binding] {
        self.bindings
    }

    /// The binding with the number `binding`.
    pub fn binding(&self, binding: u32) -> Option<&'a Binding> {
        self.bindings.iter().find(|item| item.binding() == binding)
    }
}

/// The descriptor sets and push constants of a pipeline.
///
/// It comes from a generated pipeline, from [`Shader::layout`](crate::Shader::layout), or from an `OwnedLayout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout<'a> {
    bindings: &'a [Binding],
    ranges: &'a [PushConstantRange],
    /// Whether its push constants are read by WGSL, which takes them from a uniform buffer.
    pub(crate) pushes_to_wgsl: bool,
    /// The sorted ids of the only generated structs that may be pushed. `None` allows any that fits.
    pub(crate) pushed: Option<&'a [u64]>,
}

/// The layout of a pipeline that has this set alone, and empty ones before it.
impl<'a> From<SetLayout<'a>> for Layout<'a> {
    fn from(set: SetLayout<'a>) -> Self {
        layout(set.bindings, &[])
    }
}

#[doc(hidden)]
pub const fn layout<'a>(bindings: &'a [Binding], ranges: &'a [PushConstantRange]) -> Layout<'a> {
    Layout { bindings, ranges, pushes_to_wgsl: false, pushed: None }
}

/// As [`layout`], for shaders whose WGSL has push constants.
#[doc(hidden)]
pub const fn wgsl_layout<'a>(
    bindings: &'a [Binding],
    ranges: &'a [PushConstantRange],
) -> Layout<'a> {
    Layout { bindings, ranges, pushes_to_wgsl: true, pushed: None }
}

impl<'a> Layout<'a> {
    #[doc(hidden)]
    #[must_use]
    pub const fn __only_pushing(self, ids: &'a [u64]) -> Self {
        Self { pushed: Some(ids), ..self }
    }

    /// Whether `P` is a generated struct, and not one of those that this layout is limited to.
    #[cfg(any(feature = "ash-038", feature = "wgpu-30-wgsl", feature = "wgpu-31-wgsl"))]
    pub(crate) fn refuses<P: PushConstants>(&self) -> bool {
        P::ORIGIN.zip(self.pushed).is_some_and(|((id, _), own)| !own.contains(&id))
    }

    /// The bindings of all sets, by set and number.
    pub const fn bindings(&self) -> &'a [Binding] {
        self.bindings
    }

    /// The number of sets, the empty ones in between included.
    pub const fn set_count(&self) -> u32 {
        match self.bindings.last() {
            Some(last) => last.set() + 1,
            None => 0,
        }
    }

    /// One set, which is empty if no binding is in it.
    pub fn set(&self, number: u32) -> SetLayout<'a> {
        let start = self.bindings.partition_point(|binding| binding.set() < number);
        let end = self.bindings.partition_point(|binding| binding.set() <= number);
        set(number, &self.bindings[start..end])
    }

    /// Every set from 0 to the last.
    pub fn sets(&self) -> impl ExactSizeIterator<Item = SetLayout<'a>> + use<'a> {
        let layout = *self;
        (0..self.set_count()).map(move |number| layout.set(number))
    }

    /// The push-constant ranges, by offset and size. No stage is in two of them.
    pub const fn push_constant_ranges(&self) -> &'a [PushConstantRange] {
        self.ranges
    }

    /// The byte after the last push constant.
    pub fn push_constant_size(&self) -> u32 {
        self.ranges.iter().map(PushConstantRange::end).max().unwrap_or(0)
    }

    /// The calls that push `size` bytes at `offset`. Bytes in no range are left out.
    ///
    /// Vulkan wants each call to name exactly the stages whose ranges hold its bytes, so where
    /// ranges overlap in part, one struct takes several calls.
    pub fn push_calls(
        &self,
        offset: u32,
        size: u32,
    ) -> impl Iterator<Item = PushConstantRange> + use<'a> {
        let (ranges, end) = (self.ranges, offset.saturating_add(size));
        let mut next = offset;
        let pieces = core::iter::from_fn(move || {
            let start = Some(next).filter(|&start| start < end)?;
            let edges = ranges.iter().flat_map(|range| [range.offset, range.end()]);
            next = edges.filter(|&edge| edge > start).fold(end, u32::min);
            let holders =
                ranges.iter().filter(|range| (range.offset..range.end()).contains(&start));
            let stages = holders.fold(Stages::NONE, |stages, range| stages | range.stages);
            Some(push_range(stages, start, next - start))
        });
        pieces.filter(|piece| !piece.stages.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_ranges_are_pushed_in_pieces() {
        let (vertex, fragment) = (Stages::VERTEX, Stages::FRAGMENT);
        let ranges = [
            push_range(vertex, 0, 64),
            push_range(fragment, 48, 32),
            push_range(Stages::GEOMETRY, 96, 4),
        ];
        let layout = layout(&[], &ranges);
        let both = push_range(vertex | fragment, 48, 16);
        assert!(layout.push_calls(0, 64).eq([push_range(vertex, 0, 48), both]));
        assert!(layout.push_calls(48, 80).eq([both, push_range(fragment, 64, 16), ranges[2]]));
        assert_eq!(layout.push_calls(80, 16).count(), 0);
        assert_eq!(layout.push_constant_size(), 100);
    }
}
