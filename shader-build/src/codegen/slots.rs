//! The bindings of a shader or a pipeline, with the hints of the settings.

use super::shared::SharedPath;
use super::types::Types;
use super::values::formula;
use super::writer::Literal;
use crate::model::{BindingHint, DescriptorKind, Diagnostic, Length, Resource, Stage};
use crate::settings::RustOptions;

/// Each set below the last gets a struct. Devices take 32 sets at the most.
const MAX_SET: u32 = 255;

/// One binding.
#[derive(Clone)]
pub(super) struct Slot {
    /// The variable that names it, with the kind, count and access that serve all of them.
    pub resource: Resource,
    /// The names of all its variables.
    pub names: Vec<String>,
    pub hint: BindingHint,
    /// The struct of a buffer, unless its variables have different ones.
    pub block: Option<SharedPath>,
    /// In order. `None` for all.
    stages: Option<Vec<Stage>>,
    /// How many descriptors of a runtime-sized array code counts on.
    reach: u32,
    block_size: u32,
    stride: Option<u32>,
    aliases: Vec<Slot>,
}

/// The bindings of a shader. `block_of` gives the struct of a resource, by its index.
pub(super) fn of_shader(
    types: &Types,
    options: &RustOptions,
    block_of: impl Fn(usize) -> Option<SharedPath>,
) -> Result<Vec<Slot>, Diagnostic> {
    let reflection = types.reflection;
    let declared = |index: usize| {
        let resource = &reflection.resources[index];
        let is_uniform = resource.kind == DescriptorKind::UniformBuffer;
        let span = resource.block.map(|id| types.buffer_span(id, is_uniform));
        let hint = options.hint_for(reflection, resource);
        Slot {
            resource: Resource {
                comparison: resource.comparison || hint.comparison,
                ..resource.clone()
            },
            names: vec![resource.name.clone()],
            hint,
            block: block_of(index),
            stages: Some(vec![reflection.entry_points[0].stage]),
            reach: resource
                .implied_length
                .filter(|_| resource.count == Length::Runtime)
                .unwrap_or(1),
            block_size: span.map_or(0, |(span, _)| span.size),
            stride: span.and_then(|(_, stride)| stride),
            aliases: Vec::new(),
        }
    };
    let mut slots = Vec::new();
    for binding in reflection.bindings() {
        let mut slot = declared(binding.resources[0]);
        for &index in &binding.resources[1..] {
            let alias = declared(index);
            slot.merge(&alias);
            slot.aliases.push(Slot { hint: BindingHint::default(), ..alias });
        }
        slot.check()?;
        slots.push(slot);
    }
    Ok(slots)
}

/// The bindings that serve several shaders. This gives what the runtime's `OwnedLayout` does.
pub(super) fn merged<'a>(shaders: impl IntoIterator<Item = &'a [Slot]>) -> Vec<Slot> {
    let mut all: Vec<&Slot> = shaders.into_iter().flatten().collect();
    all.sort_by_key(|slot| slot.place());
    let mut slots: Vec<Slot> = Vec::new();
    for slot in all {
        let mut sharers = slots.iter_mut().rev().take_while(|known| known.place() == slot.place());
        match sharers.find(|known| known.kind_with(slot).is_some()) {
            Some(known) => known.merge(slot),
            None => slots.push(slot.clone()),
        }
    }
    slots
}

impl Slot {
    pub fn place(&self) -> (u32, u32) {
        (self.resource.set, self.resource.binding)
    }

    fn count(&self) -> Option<u32> {
        self.hint.capacity.or(self.resource.count.value())
    }

    fn kind_with(&self, other: &Self) -> Option<DescriptorKind> {
        let (ours, theirs) = (&self.resource, &other.resource);
        ours.kind.merged_with(theirs.kind).or(ours.heap_shared_with(theirs))
    }

    fn merge(&mut self, other: &Self) {
        let kind = self.kind_with(other);
        let count = self.count().max(other.count());
        let least = |slot: &Self| slot.resource.count.value().unwrap_or(slot.reach);
        let is_open = [&*self, other].iter().any(|it| it.resource.count == Length::Runtime);
        self.reach = if is_open { least(self).max(least(other)) } else { 1 };
        let (ours, theirs) = (&mut self.resource, &other.resource);
        if ours.kind == DescriptorKind::Sampler && theirs.kind != DescriptorKind::Sampler {
            (ours.name, ours.image) = (theirs.name.clone(), theirs.image);
            self.aliases = other.aliases.clone();
        }
        ours.kind = kind.unwrap_or(ours.kind);
        let rank = |count: &Length| {
            (count.value().unwrap_or(u32::MAX), matches!(count, Length::Specialized { .. }))
        };
        if rank(&theirs.count) > rank(&ours.count) {
            ours.count = theirs.count.clone();
        }
        ours.is_array |= theirs.is_array;
        ours.access.read |= theirs.access.read;
        ours.access.write |= theirs.access.write;
        ours.comparison |= theirs.comparison;
        ours.sampled |= theirs.sampled;

        let bytes = |slot: &Self| u64::from(slot.block_size) + u64::from(slot.stride.unwrap_or(0));
        if bytes(other) > bytes(self) {
            (self.block_size, self.stride) = (other.block_size, other.stride);
        }
        self.block.take_if(|block| other.block.as_ref() != Some(block));
        self.stages = self.stages.as_ref().zip(other.stages.as_ref()).map(|(ours, theirs)| {
            Stage::all().filter(|it| ours.contains(it) || theirs.contains(it)).collect()
        });
        for name in &other.names {
            self.names.extend((!self.names.contains(name)).then(|| name.clone()));
        }
        self.hint = BindingHint {
            dynamic: self.hint.dynamic || other.hint.dynamic,
            capacity: self.hint.capacity.or(other.hint.capacity).and(count),
            immutable_sampler: self.hint.immutable_sampler || other.hint.immutable_sampler,
            filtering: self.hint.filtering.or(other.hint.filtering),
            comparison: self.hint.comparison || other.hint.comparison,
        };
    }

    /// Shows it to `stages` alone, aliases and all.
    pub fn show_to(&mut self, stages: Option<Vec<Stage>>) {
        self.aliases.iter_mut().for_each(|alias| alias.stages.clone_from(&stages));
        self.stages = stages;
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let (Resource { name, set, kind, .. }, hint) = (&self.resource, &self.hint);
        if *set > MAX_SET {
            let message = format!("`{name}` is in set {set}, but no set may be above {MAX_SET}");
            return Err(Diagnostic::error(message).about(name));
        }
        if let Some(capacity) = hint.capacity.filter(|capacity| *capacity < self.reach) {
            let message = format!(
                "`{name}` has a `capacity` of {capacity}, but needs {} descriptors",
                self.reach
            );
            return Err(Diagnostic::error(message)
                .about(name)
                .with_note("its highest constant index decides that"));
        }
        let applicable = hint.applicable_to(&self.resource);
        let (key, what) = if hint.dynamic != applicable.dynamic {
            ("dynamic", "a uniform or storage buffer")
        } else if hint.capacity != applicable.capacity {
            (
                "capacity",
                "an array whose length the shader does not fix; results that an earlier release vendored need `cargo shader vendor` to show that",
            )
        } else if hint.immutable_sampler != applicable.immutable_sampler {
            ("immutable-sampler", "a sampler or a combined image sampler")
        } else if *hint != applicable {
            (
                if hint.comparison { "comparison" } else { "filtering" },
                "a sampler or a sampled image",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("the setting `{key}` cannot apply to the {kind} `{name}`"))
            .about(name)
            .with_note(format!("it is for {what}"))
            .with_help(
                "remove it from `bindings`, or move it to a rule for the files that it fits",
            ))
    }

    /// A constant expression for the runtime's `Binding`.
    pub fn expression(&self) -> String {
        self.calls().join(".")
    }

    /// The calls that [`Self::expression`] is a chain of.
    pub fn calls(&self) -> Vec<String> {
        let Resource { name, set, binding, kind, access, .. } = &self.resource;
        let (name, stages) = (Literal(name), stage_mask(self.stages.as_deref()));
        let kind = format!("rt::DescriptorKind::{kind:?}");
        let mut calls = vec![format!("rt::binding({name}, {set}, {binding}, {kind}, {stages})")];
        let mut call = |condition: bool, call: std::fmt::Arguments| {
            calls.extend(condition.then(|| call.to_string()));
        };
        match formula(&self.resource.count) {
            Some(length) => call(self.resource.is_array, format_args!("array({length})")),
            None => call(true, format_args!("runtime_array()")),
        }
        call(self.reach > 1, format_args!("reach({})", self.reach));
        call(
            !access.read || access.write,
            format_args!("access({}, {})", access.read, access.write),
        );
        call(self.block_size > 0, format_args!("size({})", self.block_size));
        call(self.stride.is_some(), format_args!("stride({})", self.stride.unwrap_or(0)));
        if let Some(image) = self.resource.image {
            let (dimension, scalar) = (image.dimension, image.sample_type);
            call(true, format_args!("image(rt::Dimension::{dimension:?}, rt::Scalar::{scalar:?})"));
            call(image.arrayed, format_args!("arrayed()"));
            call(image.depth, format_args!("depth()"));
            call(image.multisampled, format_args!("multisampled()"));
            if let Some(format) = image_format(image.format) {
                call(true, format_args!("format(rt::Format::{format})"));
            }
            if let Some(index) = image.input_attachment_index {
                call(true, format_args!("attachment({index})"));
            }
        }
        call(self.resource.comparison, format_args!("comparison()"));
        call(self.resource.sampled, format_args!("sampled()"));
        let aliases: Vec<String> = self.aliases.iter().map(Self::expression).collect();
        call(!aliases.is_empty(), format_args!("aliases(&[{}])", aliases.join(", ")));
        call(true, format_args!("build()"));

        call(self.hint.dynamic, format_args!("with_dynamic_offset()"));
        if let Some(capacity) = self.hint.capacity {
            let is_open = !matches!(self.resource.count, Length::Fixed(_));
            call(is_open, format_args!("with_capacity({capacity})"));
        }
        call(self.hint.immutable_sampler, format_args!("with_immutable_sampler()"));
        if let Some(filtering) = self.hint.filtering {
            call(true, format_args!("with_filtering({filtering})"));
        }
        calls
    }
}

/// A constant expression for the runtime's `Stages`. `None` stands for all.
pub(super) fn stage_mask(stages: Option<&[Stage]>) -> String {
    let Some(stages) = stages else { return "rt::Stages::ALL".into() };
    let masks = stages.iter().map(|stage| format!("rt::Stages::{}", stage.name().to_uppercase()));
    masks.reduce(|all, mask| format!("{all}.union({mask})")).unwrap_or_default()
}

/// Vulkan's name for SPIR-V's `ImageFormat` number.
fn image_format(number: u32) -> Option<&'static str> {
    const FROM_ONE: &str = "R32G32B32A32_SFLOAT R16G16B16A16_SFLOAT R32_SFLOAT R8G8B8A8_UNORM \
        R8G8B8A8_SNORM R32G32_SFLOAT R16G16_SFLOAT B10G11R11_UFLOAT_PACK32 R16_SFLOAT \
        R16G16B16A16_UNORM A2B10G10R10_UNORM_PACK32 R16G16_UNORM R8G8_UNORM R16_UNORM R8_UNORM \
        R16G16B16A16_SNORM R16G16_SNORM R8G8_SNORM R16_SNORM R8_SNORM R32G32B32A32_SINT \
        R16G16B16A16_SINT R8G8B8A8_SINT R32_SINT R32G32_SINT R16G16_SINT R8G8_SINT R16_SINT R8_SINT \
        R32G32B32A32_UINT R16G16B16A16_UINT R8G8B8A8_UINT R32_UINT A2B10G10R10_UINT_PACK32 \
        R32G32_UINT R16G16_UINT R8G8_UINT R16_UINT R8_UINT R64_UINT R64_SINT";
    FROM_ONE.split(' ').nth(number.checked_sub(1)? as usize)
}
