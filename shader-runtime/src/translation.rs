//! A shader in another language, and where that language takes each of its bindings.

use core::fmt;

use crate::{Binding, DescriptorKind};

/// The source of a shader in one of the languages of the `emit` setting.
///
/// `S` is that language's kind of slot.
#[derive(Clone, Copy)]
pub struct Translation<'a, S = WgslSlot> {
    untyped: Translated<'a>,
    slot_of: fn(&Placement) -> S,
}

/// Where WGSL takes something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are WGSL's attributes")]
pub enum WgslSlot {
    /// A uniform or storage buffer.
    Buffer { group: u32, binding: u32 },
    /// A sampled or storage texture.
    Texture { group: u32, binding: u32 },
    /// A sampler.
    Sampler { group: u32, binding: u32 },
}

/// Where a Metal function takes something. An array begins there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MslSlot {
    /// `[[buffer(n)]]`.
    Buffer(u32),
    /// `[[texture(n)]]`.
    Texture(u32),
    /// `[[sampler(n)]]`.
    Sampler(u32),
}

/// Where HLSL takes something. An array begins there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the arguments of HLSL's `register`")]
pub enum HlslSlot {
    /// A `b` register.
    ConstantBuffer { register: u32, space: u32 },
    /// A `t` register: a texture or buffer that is only read.
    ShaderResource { register: u32, space: u32 },
    /// A `u` register: a texture or buffer that may be written.
    UnorderedAccess { register: u32, space: u32 },
    /// An `s` register.
    Sampler { register: u32, space: u32 },
}

/// The name by which OpenGL finds something. It may find nothing, if the shader does not use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlslSlot {
    /// A uniform block, for `glGetUniformBlockIndex`.
    Block(&'static str),
    /// A sampler uniform, for `glGetUniformLocation`, whose texture unit takes the texture.
    Texture(&'static str),
    /// A sampler uniform whose texture unit takes the sampler's state.
    Sampler(&'static str),
}

impl<'a, S> Translation<'a, S> {
    /// The text.
    pub const fn source(self) -> &'a str {
        self.untyped.source
    }

    /// The name of its entry point in that text.
    pub const fn entry_point(self) -> &'static str {
        self.untyped.entry_point
    }

    /// The first of the [slots](Self::slots) of `binding`: of a combined image sampler, the
    /// texture's.
    pub fn slot(self, binding: Binding) -> Option<S> {
        self.slots(binding).next()
    }

    /// Every slot that `binding` fills, or none if this stage does not declare it.
    ///
    /// A combined image sampler has one for its texture and one for its sampler. In GLSL a separate
    /// texture has one for each sampler that it is used with, and the other way round.
    pub fn slots(self, binding: Binding) -> impl Iterator<Item = S> + use<S> {
        let (set, number) = (binding.set(), binding.binding());
        self.slots_of(match binding.kind() {
            DescriptorKind::UniformBuffer => Supplied::UniformBuffer(set, number),
            DescriptorKind::StorageBuffer => Supplied::StorageBuffer(set, number),
            DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer => {
                Supplied::StorageImage(set, number)
            }
            _ => Supplied::Sampled(set, number),
        })
    }

    /// The uniform buffer that stands for the push constants. `Push` goes at `Push::OFFSET` in it.
    pub fn push(self) -> Option<S> {
        self.slots_of(Supplied::Push).next()
    }

    fn slots_of(self, wanted: Supplied) -> impl Iterator<Item = S> + use<S> {
        self.untyped.slots.iter().filter(move |it| it.supplied == wanted).map(self.slot_of)
    }
}

impl Translation<'_, MslSlot> {
    /// The buffer from which the shader reads the lengths of runtime-sized arrays, if it asks for
    /// any. It holds one `u32` for each buffer slot: the size in bytes of what is bound there.
    pub fn buffer_sizes(self) -> Option<MslSlot> {
        self.slots_of(Supplied::BufferSizes).next()
    }
}

impl<S> PartialEq for Translation<'_, S> {
    fn eq(&self, other: &Self) -> bool {
        self.untyped == other.untyped
    }
}

impl<S> Eq for Translation<'_, S> {}

impl<S: fmt::Debug> fmt::Debug for Translation<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Translated { entry_point, source, slots, .. } = self.untyped;
        let slots = slots.iter().map(|it| (it.supplied, (self.slot_of)(it)));
        f.debug_struct("Translation")
            .field("entry_point", &entry_point)
            .field("bytes", &source.len())
            .field("slots", &fmt::from_fn(|f| f.debug_list().entries(slots.clone()).finish()))
            .finish()
    }
}

/// A translation as generated code and the reloader hold it, whatever its language.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct Translated<'a> {
    pub language: Emit,
    pub entry_point: &'static str,
    pub slots: &'static [Placement],
    pub source: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Emit {
    Wgsl,
    Msl,
    Hlsl,
    Glsl330,
    Glsl300Es,
}

/// One slot and what fills it. GLSL has only the name, and the other languages only numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Placement {
    supplied: Supplied,
    kind: SlotKind,
    group: u32,
    number: u32,
    name: &'static str,
}

/// What a program puts into a slot. OpenGL numbers each of the four classes of binding apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Supplied {
    UniformBuffer(u32, u32),
    StorageBuffer(u32, u32),
    StorageImage(u32, u32),
    Sampled(u32, u32),
    Push,
    BufferSizes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum SlotKind {
    Buffer,
    Texture,
    Sampler,
    /// Only HLSL has slots of their own for what is written.
    Writable,
}

#[doc(hidden)]
pub const fn placement(
    supplied: Supplied,
    kind: SlotKind,
    group: u32,
    number: u32,
    name: &'static str,
) -> Placement {
    Placement { supplied, kind, group, number, name }
}

/// The one of `all` that is in `language`.
#[doc(hidden)]
pub const fn translated<'a>(mut all: &[Translated<'a>], language: Emit) -> Option<Translated<'a>> {
    while let [first, rest @ ..] = all {
        if first.language as u8 == language as u8 {
            return Some(*first);
        }
        all = rest;
    }
    None
}

/// Types the slots of a translation, if there is one.
#[doc(hidden)]
pub const fn typed<S>(
    untyped: Option<Translated<'_>>,
    slot_of: fn(&Placement) -> S,
) -> Option<Translation<'_, S>> {
    match untyped {
        Some(untyped) => Some(Translation { untyped, slot_of }),
        None => None,
    }
}

#[doc(hidden)]
impl Placement {
    pub fn wgsl(&self) -> WgslSlot {
        let (group, binding) = (self.group, self.number);
        match self.kind {
            SlotKind::Buffer => WgslSlot::Buffer { group, binding },
            SlotKind::Texture | SlotKind::Writable => WgslSlot::Texture { group, binding },
            SlotKind::Sampler => WgslSlot::Sampler { group, binding },
        }
    }

    pub fn msl(&self) -> MslSlot {
        match self.kind {
            SlotKind::Buffer => MslSlot::Buffer(self.number),
            SlotKind::Texture | SlotKind::Writable => MslSlot::Texture(self.number),
            SlotKind::Sampler => MslSlot::Sampler(self.number),
        }
    }

    pub fn hlsl(&self) -> HlslSlot {
        let (register, space) = (self.number, self.group);
        match self.kind {
            SlotKind::Buffer => HlslSlot::ConstantBuffer { register, space },
            SlotKind::Texture => HlslSlot::ShaderResource { register, space },
            SlotKind::Writable => HlslSlot::UnorderedAccess { register, space },
            SlotKind::Sampler => HlslSlot::Sampler { register, space },
        }
    }

    pub fn glsl(&self) -> GlslSlot {
        match self.kind {
            SlotKind::Buffer => GlslSlot::Block(self.name),
            SlotKind::Texture | SlotKind::Writable => GlslSlot::Texture(self.name),
            SlotKind::Sampler => GlslSlot::Sampler(self.name),
        }
    }
}
