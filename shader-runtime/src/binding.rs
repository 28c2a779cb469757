//! One binding of a descriptor set.

use crate::formula::Formula;
use crate::{Format, Scalar, Specialize, Stages};

/// What a descriptor holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A sampler.
    Sampler,
    /// An image with its sampler, or a texture and a sampler that share a binding.
    CombinedImageSampler,
    /// An image that is sampled or fetched from.
    SampledImage,
    /// An image that is loaded from and stored to.
    StorageImage,
    /// A read-only buffer of texels.
    UniformTexelBuffer,
    /// A writable buffer of texels.
    StorageTexelBuffer,
    /// A uniform block.
    UniformBuffer,
    /// A storage block.
    StorageBuffer,
    /// An attachment of the render pass.
    InputAttachment,
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// A tensor.
    Tensor,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// The weights of Qualcomm's weighted sampling.
    SampleWeightImage,
    /// An image in which Qualcomm's block matching searches.
    BlockMatchImage,
    /// HLSL's `ResourceDescriptorHeap`, where it holds more than one kind of image or buffer.
    Mutable,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// One-dimensional.
    D1,
    /// Two-dimensional.
    D2,
    /// Three-dimensional.
    D3,
    /// Six faces.
    Cube,
    /// OpenGL's rectangle texture.
    Rect,
    /// A texel buffer.
    Buffer,
    /// An input attachment.
    Subpass,
}

/// What a shader expects of an image, a texel buffer or an input attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is declared as a depth image. See also [`Binding::is_comparison`].
    pub depth: bool,
    /// Whether it has several samples.
    pub multisampled: bool,
    /// The type of the components that the shader reads.
    pub sample_type: Scalar,
    /// The format that the shader declares, or [`Format::UNDEFINED`].
    pub format: Format,
    /// Its `input_attachment_index`.
    pub input_attachment_index: Option<u32>,
}

/// One binding of a descriptor set's layout.
///
/// The `with_` methods state what SPIR-V cannot, as the `bindings` setting does at build time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    name: &'static str,
    set: u32,
    binding: u32,
    kind: DescriptorKind,
    stages: Stages,
    /// `None` for a runtime-sized array.
    length: Option<Formula>,
    /// Stated by the program, and so put before `length`.
    stated_count: Option<u32>,
    /// How many descriptors of a runtime-sized array the shader's code counts on.
    reach: u32,
    array: bool,
    read: bool,
    write: bool,
    block_size: u32,
    element_stride: Option<u32>,
    image: Option<Image>,
    comparison: bool,
    sampled: bool,
    dynamic: bool,
    immutable_sampler: bool,
    filtering: Option<bool>,
    aliases: &'static [Binding],
}

impl Binding {
    /// One descriptor that no shader declares, for a layout that an engine owns.
    pub const fn new(
        name: &'static str,
        (set, number): (u32, u32),
        kind: DescriptorKind,
        stages: Stages,
    ) -> Self {
        use DescriptorKind::{StorageBuffer, StorageImage, StorageTexelBuffer};
        let is_storage = matches!(kind, StorageBuffer | StorageImage | StorageTexelBuffer);
        binding(name, set, number, kind, stages).access(true, is_storage).build()
    }

    /// The name of its variable in the shader, or else of its block.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The number of its set.
    pub const fn set(&self) -> u32 {
        self.set
    }

    /// Its number in the set.
    pub const fn binding(&self) -> u32 {
        self.binding
    }

    /// What it holds.
    pub const fn kind(&self) -> DescriptorKind {
        self.kind
    }

    /// Its `VkDescriptorType`, a dynamic one if it [is dynamic](Self::is_dynamic).
    ///
    /// Vulkan has none for [`DescriptorKind::AtomicCounter`].
    pub const fn descriptor_type(&self) -> Option<i32> {
        Some(match self.kind {
            DescriptorKind::UniformBuffer if self.dynamic => 8,
            DescriptorKind::StorageBuffer if self.dynamic => 9,
            DescriptorKind::InputAttachment => 10,
            DescriptorKind::AccelerationStructure => 1_000_150_000,
            DescriptorKind::Tensor => 1_000_460_000,
            DescriptorKind::SampleWeightImage => 1_000_440_000,
            DescriptorKind::BlockMatchImage => 1_000_440_001,
            DescriptorKind::Mutable => 1_000_351_000,
            DescriptorKind::AtomicCounter => return None,
            // The first eight are in Vulkan's order.
            kind => kind as i32,
        })
    }

    /// The stages that declare it, or those of its shared set.
    pub const fn stages(&self) -> Stages {
        self.stages
    }

    /// The number of its descriptors: `None` for a runtime-sized array with no stated capacity.
    pub const fn count(&self) -> Option<u32> {
        match (self.stated_count, self.length) {
            (None, Some(length)) => Some(length.default()),
            (stated, _) => stated,
        }
    }

    /// Whether it is declared as an array, even of one.
    pub const fn is_array(&self) -> bool {
        self.array
    }

    /// Whether it is declared as an array without a length.
    pub const fn is_runtime_sized(&self) -> bool {
        self.length.is_none()
    }

    /// Whether specialization constants decide its count.
    pub const fn is_specialized(&self) -> bool {
        matches!(self.length, Some(Formula::Specialized(..)))
    }

    /// Whether a shader may read it.
    pub const fn is_readable(&self) -> bool {
        self.read
    }

    /// Whether a shader may write to it.
    pub const fn is_writable(&self) -> bool {
        self.write
    }

    /// The size of a buffer's struct, without its runtime-sized array. 0 for other kinds.
    pub const fn block_size(&self) -> u32 {
        self.block_size
    }

    /// The stride of the runtime-sized array that a buffer ends with.
    pub const fn element_stride(&self) -> Option<u32> {
        self.element_stride
    }

    /// The details of an image, a texel buffer or an input attachment.
    pub const fn image(&self) -> Option<Image> {
        self.image
    }

    /// Whether this image or sampler takes part in a depth comparison.
    pub const fn is_comparison(&self) -> bool {
        self.comparison
    }

    /// Whether this image is read through a sampler, and not only fetched from or measured.
    pub const fn is_sampled(&self) -> bool {
        self.sampled
    }

    /// Whether this buffer is bound with a dynamic offset.
    pub const fn is_dynamic(&self) -> bool {
        self.dynamic
    }

    /// Whether its sampler is part of the set's layout.
    pub const fn has_immutable_sampler(&self) -> bool {
        self.immutable_sampler
    }

    /// Whether this texture is filterable, or this sampler filters, if that was stated.
    pub const fn filtering(&self) -> Option<bool> {
        self.filtering
    }

    /// The other variables that its shader puts on this binding, each as it is declared.
    pub const fn aliases(&self) -> &'static [Binding] {
        self.aliases
    }

    /// This buffer, bound with a dynamic offset.
    ///
    /// # Panics
    /// If it is not a uniform or storage buffer.
    #[must_use]
    #[track_caller]
    pub const fn with_dynamic_offset(self) -> Self {
        let is_buffer =
            matches!(self.kind, DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer);
        assert!(is_buffer, "only a uniform or storage buffer takes a dynamic offset");
        Self { dynamic: true, ..self }
    }

    /// This array, with room for `capacity` descriptors.
    ///
    /// # Panics
    /// If the shader fixes its length, or reads an element past `capacity`.
    #[must_use]
    #[track_caller]
    pub const fn with_capacity(self, capacity: u32) -> Self {
        let is_open = self.is_runtime_sized() || self.is_specialized();
        assert!(is_open, "the shader fixes the length of this binding");
        assert!(self.reach == 1 || capacity >= self.reach, "the shader reads past this capacity");
        Self { stated_count: Some(capacity), ..self }
    }

    /// This binding as an array of exactly `count` descriptors.
    #[must_use]
    pub const fn with_count(self, count: u32) -> Self {
        Self { array: true, length: Some(Formula::Fixed(count)), stated_count: None, ..self }
    }

    /// This binding, with its sampler in the set's layout.
    ///
    /// # Panics
    /// If it has no sampler.
    #[must_use]
    #[track_caller]
    pub const fn with_immutable_sampler(self) -> Self {
        let has_sampler =
            matches!(self.kind, DescriptorKind::Sampler | DescriptorKind::CombinedImageSampler);
        assert!(has_sampler, "this binding has no sampler");
        Self { immutable_sampler: true, ..self }
    }

    /// This texture as filterable or not, or this sampler as filtering or not.
    #[must_use]
    pub const fn with_filtering(self, filtering: bool) -> Self {
        Self { filtering: Some(filtering), ..self }
    }

    /// This binding, visible to `stages` as well, so that more pipelines can share its set.
    #[must_use]
    pub const fn with_stages(self, stages: Stages) -> Self {
        Self { stages: self.stages.union(stages), ..self }
    }

    /// This binding with the count that `specialization` gives it.
    ///
    /// `None` if that comes out as zero, as undefined, or from arithmetic on anything but 32-bit
    /// integers. [`Self::with_capacity`] then states it.
    pub fn specialized(self, specialization: &impl Specialize) -> Option<Self> {
        match self.length {
            Some(length @ Formula::Specialized(..)) => {
                Some(self.with_capacity(length.evaluate(specialization, None)?))
            }
            _ => Some(self),
        }
    }

    /// The fewest descriptors that a layout must have for it.
    #[cfg(feature = "alloc")]
    pub(crate) fn least_count(&self) -> u32 {
        self.length.map_or(self.reach, Formula::default)
    }

    /// The one binding that serves both, if their kinds allow one.
    #[cfg(feature = "alloc")]
    pub(crate) fn merged_with(self, other: Self) -> Option<Self> {
        use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler};
        let kind = match (self.kind, other.kind) {
            (kind, other) if kind == other => kind,
            (
                Sampler | SampledImage | CombinedImageSampler,
                Sampler | SampledImage | CombinedImageSampler,
            ) => CombinedImageSampler,
            _ if [self.name, other.name] == ["ResourceDescriptorHeap"; 2] => {
                DescriptorKind::Mutable
            }
            _ => return None,
        };
        // A texture and its sampler go by the texture's name.
        let named = if self.kind == Sampler && other.kind != Sampler { other } else { self };
        let rank = |binding: Self| {
            (binding.length.map_or(u32::MAX, Formula::default), binding.is_specialized())
        };
        let bytes = |binding: Self| {
            u64::from(binding.block_size) + u64::from(binding.element_stride.unwrap_or(0))
        };
        let largest = if bytes(other) > bytes(self) { other } else { self };
        Some(Self {
            kind,
            stages: self.stages | other.stages,
            length: if rank(other) > rank(self) { other.length } else { self.length },
            stated_count: (self.stated_count.or(other.stated_count))
                .and(self.count().max(other.count())),
            reach: match self.length.and(other.length) {
                Some(_) => 1,
                None => self.least_count().max(other.least_count()),
            },
            array: self.array || other.array,
            read: self.read || other.read,
            write: self.write || other.write,
            block_size: largest.block_size,
            element_stride: largest.element_stride,
            comparison: self.comparison || other.comparison,
            sampled: self.sampled || other.sampled,
            dynamic: self.dynamic || other.dynamic,
            immutable_sampler: self.immutable_sampler || other.immutable_sampler,
            filtering: self.filtering.or(other.filtering),
            ..named
        })
    }
}

/// Starts as one read-only descriptor.
#[doc(hidden)]
pub struct BindingBuilder(Binding);

#[doc(hidden)]
pub const fn binding(
    name: &'static str,
    set: u32,
    binding: u32,
    kind: DescriptorKind,
    stages: Stages,
) -> BindingBuilder {
    BindingBuilder(Binding {
        name,
        set,
        binding,
        kind,
        stages,
        length: Some(Formula::Fixed(1)),
        stated_count: None,
        reach: 1,
        array: false,
        read: true,
        write: false,
        block_size: 0,
        element_stride: None,
        image: None,
        comparison: false,
        sampled: false,
        dynamic: false,
        immutable_sampler: false,
        filtering: None,
        aliases: &[],
    })
}

macro_rules! setters {
    ($($name:ident($($argument:ident: $type:ty),*) $this:ident => $change:expr;)*) => {
        $(pub const fn $name(mut self, $($argument: $type),*) -> Self {
            let $this = &mut self.0;
            $change;
            self
        })*
    };
}

#[doc(hidden)]
impl BindingBuilder {
    setters! {
        array(length: Formula) it => (it.array, it.length) = (true, Some(length));
        runtime_array() it => (it.array, it.length) = (true, None);
        reach(count: u32) it => it.reach = count;
        access(read: bool, write: bool) it => (it.read, it.write) = (read, write);
        size(size: u32) it => it.block_size = size;
        stride(stride: u32) it => it.element_stride = Some(stride);
        arrayed() it => it.image.as_mut().unwrap().arrayed = true;
        depth() it => it.image.as_mut().unwrap().depth = true;
        multisampled() it => it.image.as_mut().unwrap().multisampled = true;
        format(format: Format) it => it.image.as_mut().unwrap().format = format;
        attachment(index: u32) it => it.image.as_mut().unwrap().input_attachment_index = Some(index);
        comparison() it => it.comparison = true;
        sampled() it => it.sampled = true;
        aliases(aliases: &'static [Binding]) it => it.aliases = aliases;
    }

    pub const fn image(mut self, dimension: Dimension, sample_type: Scalar) -> Self {
        self.0.image = Some(Image {
            dimension,
            arrayed: false,
            depth: false,
            multisampled: false,
            sample_type,
            format: Format::UNDEFINED,
            input_attachment_index: None,
        });
        self
    }

    pub const fn build(self) -> Binding {
        self.0
    }
}
