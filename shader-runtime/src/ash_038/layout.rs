//! A pipeline layout, and all that goes through one.

use alloc::vec::Vec;

use ash::vk::{self, Handle};

use super::set_layout::{count, descriptor_type, find};
use super::writes::is_immutable_sampler;
use super::{AllocatedSet, Ash, DescriptorWrites, Error, LayoutOptions, SetLayoutInfo, pool_sizes};
use crate::{
    Binding, DescriptorKind, DescriptorSet, Layout, OwnedLayout, PushConstants, SetLayout, Stages,
};

/// A `VkPipelineLayout` with its set layouts. Like any ash handle, it must be
/// [destroyed](Self::destroy).
///
/// # Safety
/// Every `unsafe` method takes the device that the layout was created on, and valid handles of that
/// device. Vulkan's rules for the calls that it names apply, synchronisation included.
#[derive(Debug)]
#[must_use = "it must be destroyed"]
pub struct PipelineLayout {
    handle: vk::PipelineLayout,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    /// Those of `set_layouts` that are ours to destroy.
    pub(super) owned: Vec<vk::DescriptorSetLayout>,
    /// One for each of `set_layouts`.
    identities: Vec<u64>,
    layout: OwnedLayout,
    options: LayoutOptions,
}

impl PipelineLayout {
    /// Creates a layout for each set, empty ones in between included, and one for the pipeline.
    ///
    /// # Errors
    /// As for [`Self::with_options`].
    ///
    /// # Safety
    /// `layout` is within the limits of `device`.
    pub unsafe fn new<'a>(
        device: &ash::Device,
        layout: impl Into<Layout<'a>>,
    ) -> Result<Self, Error> {
        // SAFETY: these options hold no handle and need no feature.
        unsafe { Self::with_options(device, layout, &LayoutOptions::new()) }
    }

    /// As [`Self::new`], with immutable samplers and flags.
    ///
    /// # Errors
    /// Those of [`SetLayoutInfo::new`], and [`Error::Vulkan`]. Nothing is left to destroy.
    ///
    /// # Safety
    /// As for [`Self::new`]. The samplers are `device`'s, and it allows the flags.
    pub unsafe fn with_options<'a>(
        device: &ash::Device,
        layout: impl Into<Layout<'a>>,
        options: &LayoutOptions,
    ) -> Result<Self, Error> {
        // SAFETY: there is no existing set layout, and the caller vouches for the rest.
        unsafe { Self::with_set_layouts(device, layout, &[], options) }
    }

    /// As [`Self::with_options`], but the first sets have the layouts `existing`, which stay yours to
    /// destroy. Those of the other sets are created, as are those for which it has a null handle.
    ///
    /// # Errors
    /// As for [`Self::with_options`], and [`Error::NoSuchSet`] if `layout` has fewer sets.
    ///
    /// # Safety
    /// As for [`Self::with_options`]. Each of `existing` is `device`'s, is what `layout` and
    /// `options` describe for its set, and is not destroyed while sets are allocated through this.
    pub unsafe fn with_set_layouts<'a>(
        device: &ash::Device,
        layout: impl Into<Layout<'a>>,
        existing: &[vk::DescriptorSetLayout],
        options: &LayoutOptions,
    ) -> Result<Self, Error> {
        let layout: Layout<'_> = layout.into();
        if existing.len() > layout.set_count() as usize {
            return Err(Error::NoSuchSet { set: layout.set_count() });
        }
        let sets = layout.sets().map(|set| SetLayoutInfo::new(set, options));
        let sets = sets.collect::<Result<Vec<_>, _>>()?;
        let ranges: Vec<_> = layout.push_constant_ranges().iter().map(|&it| it.into()).collect();
        let mut created = Self {
            handle: vk::PipelineLayout::null(),
            set_layouts: existing.into(),
            owned: Vec::new(),
            identities: sets.iter().map(SetLayoutInfo::identity).collect(),
            layout: layout.into(),
            options: options.clone(),
        };
        for &binding in layout.bindings().iter().filter(|it| options.samplers_of(it).is_some()) {
            let changed = created.layout.change(binding, Binding::with_immutable_sampler);
            changed.map_err(|_| Error::NotInLayout { binding: binding.name() })?;
        }
        // SAFETY: the descriptions are whole, and the caller vouches for the rest.
        let mut create = || unsafe {
            created.set_layouts.resize(sets.len(), vk::DescriptorSetLayout::null());
            for (set, handle) in sets.iter().zip(&mut created.set_layouts) {
                if handle.is_null() {
                    *handle = device.create_descriptor_set_layout(&set.info(), None)?;
                    created.owned.push(*handle);
                }
            }
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&created.set_layouts)
                .push_constant_ranges(&ranges);
            device.create_pipeline_layout(&info, None)
        };
        match create() {
            Ok(handle) => Ok(Self { handle, ..created }),
            Err(error) => {
                // SAFETY: nothing uses these yet, and a null handle is ignored.
                unsafe { created.destroy(device) };
                Err(error.into())
            }
        }
    }

    /// The pipeline layout.
    pub fn handle(&self) -> vk::PipelineLayout {
        self.handle
    }

    /// The set layouts, by number.
    pub fn set_layouts(&self) -> &[vk::DescriptorSetLayout] {
        &self.set_layouts
    }

    /// What it was created from, with the immutable samplers of its options marked.
    pub fn layout(&self) -> Layout<'_> {
        self.layout.layout()
    }

    /// Creates a pool with room for `copies` of each set. You destroy it.
    ///
    /// # Errors
    /// [`Error::Vulkan`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkCreateDescriptorPool`.
    pub unsafe fn create_pool(
        &self,
        device: &ash::Device,
        copies: u32,
    ) -> Result<vk::DescriptorPool, Error> {
        let layout = self.layout();
        let sizes = pool_sizes(layout.sets(), copies)?;
        let mut info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layout.set_count().saturating_mul(copies).max(1))
            .pool_sizes(&sizes);
        let after_bind = vk::DescriptorBindingFlags::UPDATE_AFTER_BIND;
        if layout.bindings().iter().any(|it| self.options.flags_of(it).contains(after_bind)) {
            info.flags = vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND;
        }
        // SAFETY: the caller vouches for the device.
        Ok(unsafe { device.create_descriptor_pool(&info, None) }?)
    }

    /// Allocates the set that `contents` is for, and writes all of it.
    ///
    /// A binding with `VARIABLE_DESCRIPTOR_COUNT` gets as many descriptors as its field has.
    ///
    /// # Errors
    /// Those of [`DescriptorWrites::new`], [`Error::MissingField`], [`Error::NoSuchSet`] and
    /// [`Error::Vulkan`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkAllocateDescriptorSets` and `vkUpdateDescriptorSets`.
    pub unsafe fn create_set<S: DescriptorSet<Ash>>(
        &self,
        device: &ash::Device,
        pool: vk::DescriptorPool,
        contents: &S,
    ) -> Result<AllocatedSet, Error> {
        let layout = self.set(S::LAYOUT.number())?;
        let writes = DescriptorWrites::new(layout, contents)?;
        // The program fills a heap itself.
        let is_filled =
            |it: &&Binding| !is_immutable_sampler(it) && it.kind() != DescriptorKind::Mutable;
        for binding in layout.bindings().iter().filter(is_filled) {
            let found =
                writes.count_of(binding).ok_or(Error::MissingField { binding: binding.name() })?;
            let expected = count(binding)?;
            if found < expected && !binding.is_runtime_sized() {
                let found = found as usize;
                return Err(Error::Count { binding: binding.name(), expected, found });
            }
        }
        // SAFETY: the writes fit the layout, and the caller vouches for the handles.
        unsafe {
            let set = self.allocate(device, pool, layout, |it| writes.count_of(it))?;
            device.update_descriptor_sets(&writes.writes(set.handle), &[]);
            Ok(set)
        }
    }

    /// Allocates the set `number` at its full capacity, to be written later.
    ///
    /// # Errors
    /// [`Error::NoSuchSet`] and [`Error::Vulkan`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkAllocateDescriptorSets`.
    pub unsafe fn allocate_set(
        &self,
        device: &ash::Device,
        pool: vk::DescriptorPool,
        number: u32,
    ) -> Result<AllocatedSet, Error> {
        // SAFETY: the caller vouches for the handles.
        unsafe { self.allocate(device, pool, self.set(number)?, Binding::count) }
    }

    /// Writes the fields of `contents`, which may be only one stage's, into `set`.
    ///
    /// # Errors
    /// Those of [`DescriptorWrites::new`], and [`Error::NoSuchSet`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkUpdateDescriptorSets`.
    pub unsafe fn write_set(
        &self,
        device: &ash::Device,
        set: AllocatedSet,
        contents: &impl DescriptorSet<Ash>,
    ) -> Result<(), Error> {
        let writes = DescriptorWrites::new(self.set(set.number)?, contents)?;
        // SAFETY: the writes fit the layout, and the caller vouches for the handles.
        unsafe { device.update_descriptor_sets(&writes.writes(set.handle), &[]) };
        Ok(())
    }

    /// Describes a write to `binding` from `element` on, to which you add the images or buffers.
    ///
    /// # Errors
    /// [`Error::NoSuchSet`], [`Error::NotInLayout`], and [`Error::Count`] if there is no such
    /// element.
    pub fn element_write(
        &self,
        set: AllocatedSet,
        binding: Binding,
        element: u32,
    ) -> Result<vk::WriteDescriptorSet<'static>, Error> {
        let binding = find(self.set(set.number)?, &binding)?;
        let expected = count(binding)?;
        if element >= expected {
            let found = (element as usize).saturating_add(1);
            return Err(Error::Count { binding: binding.name(), expected, found });
        }
        Ok(vk::WriteDescriptorSet::default()
            .dst_set(set.handle)
            .dst_binding(binding.binding())
            .dst_array_element(element)
            .descriptor_type(descriptor_type(binding)?))
    }

    /// Binds `set`, with an offset for each of its dynamic descriptors in the order of its fields.
    ///
    /// # Errors
    /// [`Error::OtherLayout`], [`Error::DynamicOffsets`] and [`Error::NoSuchSet`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkCmdBindDescriptorSets`.
    pub unsafe fn bind(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        set: AllocatedSet,
        offsets: &[u32],
    ) -> Result<(), Error> {
        let dynamic = self.set(set.number)?.bindings().iter().filter(|it| it.is_dynamic());
        if set.layout.is_some_and(|identity| identity != self.identities[set.number as usize]) {
            return Err(Error::OtherLayout { set: set.number });
        }
        let expected = dynamic.filter_map(Binding::count).map(|count| count as usize).sum();
        if offsets.len() != expected {
            return Err(Error::DynamicOffsets { expected, found: offsets.len() });
        }
        let (first, sets) = (set.number, [set.handle]);
        // SAFETY: the caller vouches for the handles and the offsets.
        unsafe {
            device.cmd_bind_descriptor_sets(commands, point, self.handle, first, &sets, offsets)
        };
        Ok(())
    }

    /// Pushes `constants`, in as many calls as overlapping ranges take.
    ///
    /// # Errors
    /// [`Error::PushConstants`] and [`Error::OtherPushConstants`].
    ///
    /// # Safety
    /// See [the type](Self#safety): `vkCmdPushConstants`.
    pub unsafe fn push<P: PushConstants>(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        constants: &P,
    ) -> Result<(), Error> {
        let bytes = bytemuck::bytes_of(constants);
        let calls = || self.layout().push_calls(P::OFFSET, bytes.len() as u32);
        if calls().map(|call| call.size as usize).sum::<usize>() != bytes.len() {
            return Err(Error::PushConstants { type_name: core::any::type_name::<P>() });
        }
        let reaches = |stages: Stages| calls().any(|call| call.stages.intersects(stages));
        if self.layout().refuses::<P>() || P::ORIGIN.is_some_and(|(_, stages)| !reaches(stages)) {
            return Err(Error::OtherPushConstants { type_name: core::any::type_name::<P>() });
        }
        for call in calls() {
            let part = &bytes[(call.offset - P::OFFSET) as usize..][..call.size as usize];
            let stages = call.stages.into();
            // SAFETY: the call fits the layout, and the caller vouches for the handles.
            unsafe { device.cmd_push_constants(commands, self.handle, stages, call.offset, part) };
        }
        Ok(())
    }

    /// Destroys the pipeline layout, and the set layouts that it created.
    ///
    /// # Safety
    /// See [the type](Self#safety). Nothing uses them any more, and this is not called twice.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: the handles are ours, and the caller vouches that they are idle.
        unsafe {
            device.destroy_pipeline_layout(self.handle, None);
            for &set_layout in &self.owned {
                device.destroy_descriptor_set_layout(set_layout, None);
            }
        }
    }

    fn set(&self, number: u32) -> Result<SetLayout<'_>, Error> {
        self.layout().sets().nth(number as usize).ok_or(Error::NoSuchSet { set: number })
    }

    /// `variable_count` is asked about a last binding with `VARIABLE_DESCRIPTOR_COUNT`.
    ///
    /// # Safety
    /// As for [`Self::allocate_set`].
    unsafe fn allocate(
        &self,
        device: &ash::Device,
        pool: vk::DescriptorPool,
        set: SetLayout<'_>,
        variable_count: impl Fn(&Binding) -> Option<u32>,
    ) -> Result<AllocatedSet, Error> {
        let layouts = [self.set_layouts[set.number() as usize]];
        let mut info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let variable = vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT;
        let last = set.bindings().last().filter(|it| self.options.flags_of(it).contains(variable));
        let count = last.and_then(variable_count);
        let mut counts = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default()
            .descriptor_counts(count.as_slice());
        if count.is_some() {
            info = info.push_next(&mut counts);
        }
        // SAFETY: the caller vouches for the handles.
        let handles = unsafe { device.allocate_descriptor_sets(&info) }?;
        let layout = Some(self.identities[set.number() as usize]);
        Ok(AllocatedSet { handle: handles[0], number: set.number(), layout })
    }
}
