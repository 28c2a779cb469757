//! Bind group layouts and the pipeline layout.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use wgpu::{
    BindGroupLayout, BindGroupLayoutEntry, BindingType, BufferBindingType, SamplerBindingType,
    ShaderStages, StorageTextureAccess, TextureSampleType, TextureViewDimension,
};

use super::web::{self, PushBuffer};
use super::{Error, Pass, Wgpu, formats, groups, wgpu};
use crate::{
    Binding, DescriptorKind, DescriptorSet, Dimension, Image, Layout, OwnedLayout, PushConstants,
    Scalar, SetLayout, Stage,
};

/// How far above its texture `shader-build` puts the sampler of a combined image sampler.
const SAMPLER_OFFSET: u32 = 500;

/// A pipeline layout with the layouts of its bind groups.
#[derive(Clone, Debug)]
pub struct Layouts {
    device: wgpu::Device,
    layout: OwnedLayout,
    groups: Vec<Option<BindGroupLayout>>,
    pipeline: wgpu::PipelineLayout,
    push_buffer: Option<PushBuffer>,
}

impl Layouts {
    /// Creates them. A group without bindings has no layout, and nothing needs to be bound to it.
    ///
    /// # Errors
    /// As [`layout_entries`], and on the web [`Error::PushGroupTaken`] and [`Error::NoImmediates`].
    pub fn new<'a>(device: &wgpu::Device, layout: impl Into<Layout<'a>>) -> Result<Self, Error> {
        let layout = layout.into();
        let has_immediates = device.features().contains(wgpu::Features::IMMEDIATES);
        if web::IS_WEB && immediate_size(layout) > 0 && !has_immediates {
            return Err(Error::NoImmediates);
        }
        let mut groups = Vec::new();
        for set in layout.sets() {
            let entries = &layout_entries(set)?;
            let label = set.bindings().first().map(Binding::name);
            let descriptor = wgpu::BindGroupLayoutDescriptor { label, entries };
            groups
                .push((!entries.is_empty()).then(|| device.create_bind_group_layout(&descriptor)));
        }
        let push_buffer = web::has_push_buffer(layout).then(|| PushBuffer::new(device, layout));
        let push_buffer = push_buffer.transpose()?;
        if let Some(buffer) = &push_buffer {
            groups.resize(web::PUSH_GROUP as usize, None);
            groups.push(Some(buffer.layout().clone()));
        }
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: immediate_size(layout),
        });
        Ok(Self { device: device.clone(), layout: layout.into(), groups, pipeline, push_buffer })
    }

    /// The layout to create pipelines with.
    pub fn pipeline_layout(&self) -> &wgpu::PipelineLayout {
        &self.pipeline
    }

    /// The layout of one group, if it has bindings.
    pub fn bind_group_layout(&self, group: u32) -> Option<&BindGroupLayout> {
        self.groups.get(group as usize)?.as_ref()
    }

    /// Creates the bind group that holds the fields of a generated set struct.
    ///
    /// A buffer with a dynamic offset and no `size` is bound with the size of its block.
    ///
    /// # Errors
    /// If the struct is not of this layout, or is an empty one.
    pub fn bind_group<'a, S: DescriptorSet<Wgpu<'a>>>(
        &self,
        set: &S,
    ) -> Result<wgpu::BindGroup, Error> {
        let number = S::LAYOUT.number();
        let layout = self.bind_group_layout(number).ok_or(Error::EmptyGroup { group: number })?;
        let in_use = self.layout.layout().set(number);
        Ok(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: in_use.bindings().first().map(Binding::name),
            layout,
            entries: &groups::entries(in_use, set)?,
        }))
    }

    /// Sets push constants for the next draws or dispatches of a render or compute pass.
    ///
    /// Call it after `set_pipeline`: wgpu 30 clears immediates when the layout changes. Bytes
    /// outside `push` keep their values, so stages with different ranges take a call each.
    ///
    /// On the web they go through `queue` into a uniform buffer, which is bound to group 3.
    ///
    /// # Errors
    /// [`Error::PushOutOfRange`] and [`Error::OtherPushConstants`].
    pub fn push<P: PushConstants>(
        &self,
        queue: &wgpu::Queue,
        pass: &mut impl Pass,
        push: &P,
    ) -> Result<(), Error> {
        let bytes = bytemuck::bytes_of(push);
        let room = push_size(self.layout.layout()).checked_sub(P::OFFSET);
        if room.is_none_or(|room| bytes.len() > room as usize) {
            return Err(Error::PushOutOfRange { push: core::any::type_name::<P>() });
        }
        if self.layout.layout().refuses::<P>() {
            return Err(Error::OtherPushConstants { push: core::any::type_name::<P>() });
        }
        match &self.push_buffer {
            Some(buffer) if web::IS_WEB => buffer.push(&self.device, queue, pass, P::OFFSET, bytes),
            _ => pass.immediates(P::OFFSET, bytes),
        }
        Ok(())
    }
}

/// The `immediate_size` of a pipeline layout, which is 0 where a uniform buffer stands in for them.
///
/// It is rounded up to 16 bytes, because wgpu counts the padding at the end of a block.
pub fn immediate_size(layout: Layout<'_>) -> u32 {
    if web::has_push_buffer(layout) { 0 } else { push_size(layout) }
}

fn push_size(layout: Layout<'_>) -> u32 {
    layout.push_constant_size().next_multiple_of(16)
}

/// The entries of one bind group's layout.
///
/// A float texture is filterable if a shader samples it. A sampler filters, unless it was split
/// from a texture that cannot be filtered. [`Binding::with_filtering`] overrides either.
///
/// # Errors
/// For a binding that wgpu lacks, and for a runtime-sized array without a capacity.
pub fn layout_entries(set: SetLayout<'_>) -> Result<Vec<BindGroupLayoutEntry>, Error> {
    let entry = |binding: &Binding| {
        let ty = binding_type(binding, set)?;
        let count = count(binding, set).and_then(NonZeroU32::new);
        let count = count.ok_or(Error::NoCapacity { binding: binding.name() })?;
        Ok(BindGroupLayoutEntry {
            binding: binding.binding(),
            visibility: visibility(binding)?,
            ty,
            count: binding.is_array().then_some(count),
        })
    };
    set.bindings().iter().map(entry).collect()
}

/// A sampler that was split from a runtime-sized array has the capacity of its texture.
pub(super) fn count(binding: &Binding, set: SetLayout<'_>) -> Option<u32> {
    binding.count().or_else(|| texture_of(binding, set)?.count())
}

/// The texture that `sampler` was split from.
fn texture_of<'a>(sampler: &Binding, set: SetLayout<'a>) -> Option<&'a Binding> {
    let texture = set.binding(sampler.binding().checked_sub(SAMPLER_OFFSET)?)?;
    let kinds = (texture.kind(), sampler.kind());
    (kinds == (DescriptorKind::SampledImage, DescriptorKind::Sampler)).then_some(texture)
}

fn unsupported(binding: &Binding, what: &'static str) -> Error {
    Error::UnsupportedBinding { binding: binding.name(), what }
}

fn visibility(binding: &Binding) -> Result<ShaderStages, Error> {
    let stage = |stage| match stage {
        Stage::Vertex => Ok(ShaderStages::VERTEX),
        Stage::Fragment => Ok(ShaderStages::FRAGMENT),
        Stage::Compute => Ok(ShaderStages::COMPUTE),
        _ => Err(unsupported(binding, "in a stage other than vertex, fragment and compute")),
    };
    binding.stages().iter().try_fold(ShaderStages::NONE, |all, one| Ok(all | stage(one)?))
}

pub(super) fn binding_type(binding: &Binding, set: SetLayout<'_>) -> Result<BindingType, Error> {
    use DescriptorKind as Kind;
    let buffer = |ty| BindingType::Buffer {
        ty,
        has_dynamic_offset: binding.is_dynamic(),
        // wgpu then takes the size from the shader, which counts more padding than our structs.
        min_binding_size: None,
    };
    Ok(match (binding.kind(), binding.image()) {
        (Kind::CombinedImageSampler, _) => {
            return Err(unsupported(binding, "a combined image sampler"));
        }
        _ if binding.has_immutable_sampler() => {
            return Err(Error::ImmutableSampler { binding: binding.name() });
        }
        (Kind::UniformBuffer | Kind::StorageBuffer, _) if binding.is_array() => {
            return Err(unsupported(binding, "an array of buffers"));
        }
        (Kind::UniformBuffer, _) => buffer(BufferBindingType::Uniform),
        (Kind::StorageBuffer, _) => {
            buffer(BufferBindingType::Storage { read_only: !binding.is_writable() })
        }
        (Kind::Sampler, _) => BindingType::Sampler(sampler_type(binding, set)),
        (Kind::SampledImage, Some(image)) => BindingType::Texture {
            sample_type: sample_type(binding, image),
            view_dimension: view_dimension(binding, image)?,
            multisampled: image.multisampled,
        },
        (Kind::StorageImage, Some(image)) => BindingType::StorageTexture {
            access: match (binding.is_readable(), binding.is_writable()) {
                (true, true) => StorageTextureAccess::ReadWrite,
                (false, true) => StorageTextureAccess::WriteOnly,
                (_, false) => StorageTextureAccess::ReadOnly,
            },
            format: formats::storage(image.format)
                .ok_or(unsupported(binding, "a storage image without a usable format"))?,
            view_dimension: view_dimension(binding, image)?,
        },
        _ => return Err(unsupported(binding, "neither a buffer, a texture nor a sampler")),
    })
}

fn sample_type(binding: &Binding, image: Image) -> TextureSampleType {
    match image.sample_type {
        _ if image.depth || binding.is_comparison() => TextureSampleType::Depth,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => TextureSampleType::Sint,
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => TextureSampleType::Uint,
        _ => {
            let filterable = binding.filtering().unwrap_or(binding.is_sampled());
            TextureSampleType::Float { filterable: filterable && !image.multisampled }
        }
    }
}

fn sampler_type(sampler: &Binding, set: SetLayout<'_>) -> SamplerBindingType {
    if sampler.is_comparison() {
        return SamplerBindingType::Comparison;
    }
    let texture = texture_of(sampler, set);
    let texture =
        texture.and_then(|texture| Some((texture, sample_type(texture, texture.image()?))));
    let filters = match texture {
        // The program has a comparison sampler for it, whether or not the shader uses it yet.
        Some((texture, TextureSampleType::Depth)) if !texture.is_sampled() => {
            return SamplerBindingType::Comparison;
        }
        Some((texture, TextureSampleType::Float { .. })) => texture.filtering().unwrap_or(true),
        Some((texture, _)) => !texture.is_sampled(),
        None => true,
    };
    if sampler.filtering().unwrap_or(filters) {
        SamplerBindingType::Filtering
    } else {
        SamplerBindingType::NonFiltering
    }
}

fn view_dimension(binding: &Binding, image: Image) -> Result<TextureViewDimension, Error> {
    Ok(match (image.dimension, image.arrayed) {
        (Dimension::D1, false) => TextureViewDimension::D1,
        (Dimension::D2, false) => TextureViewDimension::D2,
        (Dimension::D2, true) => TextureViewDimension::D2Array,
        (Dimension::D3, false) => TextureViewDimension::D3,
        (Dimension::Cube, false) => TextureViewDimension::Cube,
        (Dimension::Cube, true) => TextureViewDimension::CubeArray,
        _ => return Err(unsupported(binding, "a rectangle or a layered 1D texture")),
    })
}
