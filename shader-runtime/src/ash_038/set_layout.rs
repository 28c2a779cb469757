//! Describes set layouts and the pools that their sets come from.

use alloc::vec::Vec;

use ash::vk;

use super::Error;
use crate::{Binding, DescriptorKind, SetLayout};

/// What only Vulkan knows of a layout: sampler handles and flags.
///
/// Dynamic offsets, capacities and specialized counts belong to the [`Layout`](crate::Layout) itself.
///
/// One value can serve many pipelines. An option holds wherever a layout has a binding of the same
/// set, number and kind, and is passed over elsewhere.
#[derive(Clone, Debug, Default)]
pub struct LayoutOptions {
    samplers: Vec<(Binding, Vec<vk::Sampler>)>,
    binding_flags: Vec<(Binding, vk::DescriptorBindingFlags)>,
    set_flags: Vec<(u32, vk::DescriptorSetLayoutCreateFlags)>,
}

impl LayoutOptions {
    /// No samplers and no flags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the samplers of `binding` immutable: one for each descriptor, or one for them all.
    #[must_use]
    pub fn immutable_samplers(mut self, binding: Binding, samplers: &[vk::Sampler]) -> Self {
        self.samplers.push((binding, samplers.into()));
        self
    }

    /// Sets the flags of `binding`, whose features you turn on yourself.
    ///
    /// Otherwise a runtime-sized array is `PARTIALLY_BOUND` and any other binding has no flags.
    /// `UPDATE_AFTER_BIND` brings the flag that its set needs.
    #[must_use]
    pub fn binding_flags(mut self, binding: Binding, flags: vk::DescriptorBindingFlags) -> Self {
        self.binding_flags.push((binding, flags));
        self
    }

    /// Sets the flags of the set `number`, such as `PUSH_DESCRIPTOR_KHR`.
    #[must_use]
    pub fn set_flags(mut self, number: u32, flags: vk::DescriptorSetLayoutCreateFlags) -> Self {
        self.set_flags.push((number, flags));
        self
    }

    pub(super) fn samplers_of(&self, binding: &Binding) -> Option<&[vk::Sampler]> {
        last_for(&self.samplers, binding).map(Vec::as_slice)
    }

    pub(super) fn flags_of(&self, binding: &Binding) -> vk::DescriptorBindingFlags {
        match last_for(&self.binding_flags, binding) {
            Some(&flags) => flags,
            None if binding.is_runtime_sized() => vk::DescriptorBindingFlags::PARTIALLY_BOUND,
            None => vk::DescriptorBindingFlags::empty(),
        }
    }
}

fn last_for<'a, T>(options: &'a [(Binding, T)], binding: &Binding) -> Option<&'a T> {
    let place = |binding: &Binding| (binding.set(), binding.binding());
    let fits =
        |named: &Binding| place(named) == place(binding) && named.merged_with(*binding).is_some();
    options.iter().rfind(|it| fits(&it.0)).map(|it| &it.1)
}

/// The binding of `set` that serves `wanted`.
pub(super) fn find<'a>(set: SetLayout<'a>, wanted: &Binding) -> Result<&'a Binding, Error> {
    let serves = |own: &&Binding| own.set() == wanted.set() && own.merged_with(*wanted).is_some();
    set.binding(wanted.binding())
        .filter(serves)
        .ok_or(Error::NotInLayout { binding: wanted.name() })
}

pub(super) fn descriptor_type(binding: &Binding) -> Result<vk::DescriptorType, Error> {
    let known = binding.descriptor_type().filter(|_| binding.kind() != DescriptorKind::Tensor);
    known
        .map(vk::DescriptorType::from_raw)
        .ok_or(Error::UnsupportedBinding { binding: binding.name() })
}

pub(super) fn count(binding: &Binding) -> Result<u32, Error> {
    binding.count().ok_or(Error::NoCapacity { binding: binding.name() })
}

/// What HLSL's resource heap can hold. Every device with mutable descriptors takes all six.
static HEAP_TYPES: [vk::DescriptorType; 6] = [
    vk::DescriptorType::SAMPLED_IMAGE,
    vk::DescriptorType::STORAGE_IMAGE,
    vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
    vk::DescriptorType::STORAGE_TEXEL_BUFFER,
    vk::DescriptorType::UNIFORM_BUFFER,
    vk::DescriptorType::STORAGE_BUFFER,
];

/// A [`SetLayout`] as Vulkan takes it.
#[derive(Debug)]
pub struct SetLayoutInfo {
    flags: vk::DescriptorSetLayoutCreateFlags,
    /// These point into the heap memory of the last four fields, which never changes.
    bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
    flags_info: Option<vk::DescriptorSetLayoutBindingFlagsCreateInfo<'static>>,
    samplers: Vec<Vec<vk::Sampler>>,
    binding_flags: Vec<vk::DescriptorBindingFlags>,
    _type_lists: Vec<vk::MutableDescriptorTypeListEXT<'static>>,
    /// One if a binding is mutable, which brings `flags_info` too, and else none.
    _mutable_info: Vec<vk::MutableDescriptorTypeCreateInfoEXT<'static>>,
}

impl SetLayoutInfo {
    /// Describes `set`.
    ///
    /// # Errors
    /// [`Error::NoCapacity`], [`Error::UnsupportedBinding`], and [`Error::ImmutableSampler`] or
    /// [`Error::Count`] for immutable samplers.
    pub fn new(set: SetLayout<'_>, options: &LayoutOptions) -> Result<Self, Error> {
        let samplers = set.bindings().iter().map(|binding| immutable_samplers(binding, options));
        let samplers = samplers.collect::<Result<Vec<_>, _>>()?;
        let mut bindings = Vec::new();
        for (binding, samplers) in set.bindings().iter().zip(&samplers) {
            let mut described = vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding())
                .descriptor_type(descriptor_type(binding)?)
                .descriptor_count(count(binding)?)
                .stage_flags(binding.stages().into());
            if !samplers.is_empty() {
                described.p_immutable_samplers = samplers.as_ptr();
            }
            bindings.push(described);
        }

        let binding_flags: Vec<_> = set.bindings().iter().map(|it| options.flags_of(it)).collect();
        let any = binding_flags.iter().fold(vk::DescriptorBindingFlags::empty(), |a, &b| a | b);
        let is_mutable = |binding: &Binding| binding.kind() == DescriptorKind::Mutable;
        let type_list = |binding| {
            let types = if is_mutable(binding) { &HEAP_TYPES[..] } else { &[] };
            vk::MutableDescriptorTypeListEXT::default().descriptor_types(types)
        };
        let type_lists: Vec<_> = set.bindings().iter().map(type_list).collect();
        let mutable_info = Vec::from_iter(set.bindings().iter().any(is_mutable).then(|| {
            vk::MutableDescriptorTypeCreateInfoEXT {
                mutable_descriptor_type_list_count: type_lists.len() as u32,
                p_mutable_descriptor_type_lists: type_lists.as_ptr(),
                ..Default::default()
            }
        }));
        let has_chain = !any.is_empty() || !mutable_info.is_empty();
        let flags_info = has_chain.then(|| vk::DescriptorSetLayoutBindingFlagsCreateInfo {
            p_next: mutable_info
                .first()
                .map_or(core::ptr::null(), |it| core::ptr::from_ref(it).cast()),
            binding_count: binding_flags.len() as u32,
            p_binding_flags: binding_flags.as_ptr(),
            ..Default::default()
        });
        let stated = options.set_flags.iter().rfind(|it| it.0 == set.number());
        let mut flags = stated.map(|it| it.1).unwrap_or_default();
        if any.contains(vk::DescriptorBindingFlags::UPDATE_AFTER_BIND) {
            flags |= vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
        }
        Ok(Self {
            flags,
            bindings,
            flags_info,
            samplers,
            binding_flags,
            _type_lists: type_lists,
            _mutable_info: mutable_info,
        })
    }

    /// The same for layouts that Vulkan calls identically defined, and so compatible.
    pub(super) fn identity(&self) -> u64 {
        // FNV-1a, a word at a time: `core` has no hasher.
        let mix =
            |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x0100_0000_01b3).rotate_left(23);
        let mut hash = mix(0xcbf2_9ce4_8422_2325, self.flags.as_raw().into());
        for ((binding, samplers), flags) in
            self.bindings.iter().zip(&self.samplers).zip(&self.binding_flags)
        {
            let (kind, stages) = (binding.descriptor_type.as_raw(), binding.stage_flags.as_raw());
            let words = [binding.binding, kind.cast_unsigned(), binding.descriptor_count, stages];
            hash = words.into_iter().chain([flags.as_raw()]).map(u64::from).fold(hash, mix);
            // Samplers with two handles may be defined alike, so only their presence counts.
            hash = mix(hash, samplers.is_empty().into());
        }
        hash
    }

    /// The description of each binding.
    pub fn bindings(&self) -> &[vk::DescriptorSetLayoutBinding<'_>] {
        &self.bindings
    }

    /// The description of the set.
    pub fn info(&self) -> vk::DescriptorSetLayoutCreateInfo<'_> {
        let mut info = vk::DescriptorSetLayoutCreateInfo::default();
        if let Some(flags_info) = &self.flags_info {
            info.p_next = core::ptr::from_ref(flags_info).cast();
        }
        info.flags(self.flags).bindings(&self.bindings)
    }
}

/// One sampler for each descriptor of `binding`, or none.
fn immutable_samplers(binding: &Binding, of: &LayoutOptions) -> Result<Vec<vk::Sampler>, Error> {
    use DescriptorKind::{CombinedImageSampler, Sampler};
    let has_sampler = matches!(binding.kind(), Sampler | CombinedImageSampler);
    let expected = count(binding)?;
    match of.samplers_of(binding) {
        None if !binding.has_immutable_sampler() => Ok(Vec::new()),
        Some(&[one]) if has_sampler => Ok(alloc::vec![one; expected as usize]),
        Some(all) if has_sampler && all.len() == expected as usize => Ok(all.into()),
        Some(all) if has_sampler => {
            Err(Error::Count { binding: binding.name(), expected, found: all.len() })
        }
        _ => Err(Error::ImmutableSampler { binding: binding.name() }),
    }
}

/// What a pool needs for `copies` of each of `sets`, which may be of several pipelines.
///
/// # Errors
/// [`Error::NoCapacity`] and [`Error::UnsupportedBinding`].
pub fn pool_sizes<'a>(
    sets: impl IntoIterator<Item = SetLayout<'a>>,
    copies: u32,
) -> Result<Vec<vk::DescriptorPoolSize>, Error> {
    let mut sizes: Vec<vk::DescriptorPoolSize> = Vec::new();
    for binding in sets.into_iter().flat_map(|set| set.bindings()) {
        let (ty, more) = (descriptor_type(binding)?, count(binding)?.saturating_mul(copies));
        match sizes.iter_mut().find(|size| size.ty == ty) {
            Some(size) => size.descriptor_count = size.descriptor_count.saturating_add(more),
            None if more == 0 => {}
            None => sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: more }),
        }
    }
    Ok(sizes)
}
