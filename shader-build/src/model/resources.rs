//! Descriptors, and the other things that a program hands to a shader.

use serde::Serialize;

use super::{Length, Scalar, StructId};

/// What a descriptor holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum DescriptorKind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    Tensor,
    /// OpenGL's `atomic_uint`. Vulkan has none.
    AtomicCounter,
    /// The weights of Qualcomm's weighted sampling.
    SampleWeightImage,
    /// An image in which Qualcomm's block matching searches.
    BlockMatchImage,
    /// HLSL's resource heap, where it holds more than one kind. No single variable has this kind.
    Mutable,
}

/// The names of DXC's variables for HLSL's heaps: one for each type that is taken from a heap.
pub const HEAPS: [&str; 2] = ["ResourceDescriptorHeap", "SamplerDescriptorHeap"];

impl DescriptorKind {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::SampledImage => "sampled_image",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure",
            Self::Tensor => "tensor",
            Self::AtomicCounter => "atomic_counter",
            Self::SampleWeightImage => "sample_weight_image",
            Self::BlockMatchImage => "block_match_image",
            Self::Mutable => "mutable",
        }
    }

    /// The one descriptor that serves variables of both kinds, if there is one.
    pub fn merged_with(self, other: Self) -> Option<Self> {
        let is_part =
            |kind| matches!(kind, Self::Sampler | Self::SampledImage | Self::CombinedImageSampler);
        if self == other {
            Some(self)
        } else {
            (is_part(self) && is_part(other)).then_some(Self::CombinedImageSampler)
        }
    }
}

impl std::fmt::Display for DescriptorKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name().replace('_', " ").fmt(f)
    }
}

/// What a shader's declaration allows it to do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Access {
    /// It is not `writeonly`.
    pub read: bool,
    /// It is of a storage kind, and not `readonly`.
    pub write: bool,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    /// OpenGL's rectangle texture.
    Rect,
    /// A texel buffer.
    Buffer,
    /// An input attachment.
    Subpass,
}

/// What a shader expects of an image, a texel buffer or an input attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Image {
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is declared as a depth image. See also [`Resource::comparison`].
    pub depth: bool,
    pub multisampled: bool,
    /// The type of the components that the shader reads.
    pub sample_type: Scalar,
    /// SPIR-V's `ImageFormat` number: 0 is unknown, 1 is `Rgba32f`.
    pub format: u32,
    pub input_attachment_index: Option<u32>,
}

impl Image {
    /// What an image view must be to fit, such as `2D array of float`.
    pub fn describe(&self) -> String {
        let shape = match self.dimension {
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "cube",
            Dimension::Rect => "rectangle",
            Dimension::Buffer => "buffer",
            Dimension::Subpass => "attachment",
        };
        let mut text = String::from(if self.multisampled { "multisampled " } else { "" }) + shape;
        text.extend(self.input_attachment_index.map(|index| format!(" {index}")));
        text.extend(self.arrayed.then_some(" array"));
        text += &format!(" of {}", self.sample_type.describe(1, 1));
        text.extend(self.format_name().map(|format| format!(" as {format}")));
        text
    }

    /// SPIR-V's name of its format, if it states one.
    pub fn format_name(&self) -> Option<String> {
        let known = spirv_enums::ImageFormat::from_u32(self.format);
        (self.format != 0).then(|| known.map_or(self.format.to_string(), |it| format!("{it:?}")))
    }
}

/// One descriptor variable.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Resource {
    /// The variable's name, or else its block's, or else one like `set0_binding1`.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    pub kind: DescriptorKind,
    /// The number of descriptors: the product of the lengths, for an array of arrays.
    pub count: Length,
    /// For an array that the source leaves open, the length that glslang gave it: one more than its
    /// highest constant index. A layout may have any count from this on.
    pub implied_length: Option<u32>,
    /// Whether it is declared as an array, even of one.
    pub is_array: bool,
    pub access: Access,
    /// The layout of a uniform or storage buffer.
    pub block: Option<StructId>,
    /// The details of an image, a texel buffer or an input attachment.
    pub image: Option<Image>,
    /// Whether this image or sampler takes part in a depth comparison.
    pub comparison: bool,
    /// Whether this image is read through a sampler, and not only fetched from or measured.
    pub sampled: bool,
    /// The indices of the entry points whose code mentions it.
    pub used_by: Vec<usize>,
}

impl Resource {
    /// Makes it runtime-sized, if the source leaves its length open.
    pub fn leave_open(&mut self) {
        if self.implied_length.is_some() {
            self.count = Length::Runtime;
        }
    }

    /// Whether a binding with `count` descriptors suits it as well as one with its own.
    pub fn accepts_count(&self, count: &Length) -> bool {
        match self.implied_length {
            Some(least) => count.value().is_none_or(|count| count >= least),
            None => self.count.value() == count.value(),
        }
    }

    /// Like `set 0, binding 2`.
    pub fn describe_place(&self) -> String {
        format!("set {}, binding {}", self.set, self.binding)
    }

    pub fn is_in_heap(&self) -> bool {
        self.name == HEAPS[0] && self.count == Length::Runtime
    }

    /// [`DescriptorKind::Mutable`] if both are in the resource heap, which serves any kinds.
    pub fn heap_shared_with(&self, other: &Self) -> Option<DescriptorKind> {
        (self.is_in_heap() && other.is_in_heap()).then_some(DescriptorKind::Mutable)
    }
}

/// One binding of a set's layout, with the variables that share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    /// The kind that serves all its variables.
    pub kind: DescriptorKind,
    /// The greatest of their counts.
    pub count: Length,
    /// Whether any of them is an array.
    pub is_array: bool,
    /// The union of their access.
    pub access: Access,
    /// Indices into the resources of the reflection. The first names the binding: samplers come last.
    pub resources: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct PushConstants {
    /// The variable's name, or else its block's.
    pub name: String,
    /// Its layout. The offsets count from 0, not from `offset`.
    pub block: StructId,
    /// Where its range starts: the lowest offset, rounded down to 4.
    pub offset: u32,
    /// The length of its range, a multiple of 4.
    pub size: u32,
    /// The indices of the entry points whose code mentions it.
    pub used_by: Vec<usize>,
}

/// A block that follows the handle in a shader binding table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct ShaderRecord {
    /// The variable's name, or else its block's.
    pub name: String,
    pub block: StructId,
    /// The indices of the entry points whose code mentions it.
    pub used_by: Vec<usize>,
}

/// A descriptor heap, or a block that the shader reads through one or from a push-constant bank.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct HeapVariable {
    /// The name of the heap or the block.
    pub name: String,
    /// The block's layout, or `None` for a heap itself.
    pub block: Option<StructId>,
}

/// A uniform that OpenGL sets by location.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct LooseUniform {
    pub name: String,
    pub location: u32,
    /// The number of locations that it takes.
    pub locations: u32,
    /// Its type as GLSL would spell it.
    pub description: String,
}
