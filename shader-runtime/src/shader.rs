//! One compiled entry point, and what it asks of a program.

use core::ffi::CStr;
use core::fmt;

use crate::formula::Formula;
use crate::layout::{layout, push_range};
use crate::recipe::Recipe;
use crate::translation::{
    Emit, GlslSlot, HlslSlot, MslSlot, Placement, Translated, Translation, translated, typed,
};
use crate::{Binding, Layout, PushConstantRange, SpecConstant, Specialize, Stage, Variable};

/// The SPIR-V of one entry point, with its reflection.
#[derive(Clone, Copy, PartialEq)]
pub struct Shader {
    words: &'static [u32],
    info: &'static Info,
}

/// The strictest of Vulkan's rules for offsets and strides that all a shader's blocks obey.
///
/// Each allows whatever the ones before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BlockLayout {
    /// std140 for uniform buffers and std430 for the rest, which every device takes.
    Standard,
    /// Vectors at less than their alignment: Vulkan 1.1, or `VK_KHR_relaxed_block_layout`.
    Relaxed,
    /// std430 in a uniform buffer: the `uniformBufferStandardLayout` feature.
    UniformStd430,
    /// The `scalarBlockLayout` feature.
    Scalar,
}

impl Shader {
    /// The module, as words in the machine's byte order.
    pub const fn spirv(&self) -> &'static [u32] {
        self.words
    }

    /// The same words as bytes.
    pub fn spirv_bytes(&self) -> &'static [u8] {
        bytemuck::cast_slice(self.words)
    }

    /// The module's SPIR-V version, major and minor.
    pub const fn spirv_version(&self) -> (u8, u8) {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        (major, minor)
    }

    /// Its WGSL, if the `emit` setting lists `wgsl`.
    pub const fn wgsl(&self) -> Option<Translation<'static>> {
        typed(translated(self.info.translations, Emit::Wgsl), Placement::wgsl)
    }

    /// Its Metal Shading Language, if `emit` lists `msl`.
    pub const fn msl(&self) -> Option<Translation<'static, MslSlot>> {
        typed(translated(self.info.translations, Emit::Msl), Placement::msl)
    }

    /// Its HLSL, if `emit` lists `hlsl`.
    pub const fn hlsl(&self) -> Option<Translation<'static, HlslSlot>> {
        typed(translated(self.info.translations, Emit::Hlsl), Placement::hlsl)
    }

    /// Its GLSL for OpenGL 3.3, if `emit` lists `glsl330`.
    pub const fn glsl330(&self) -> Option<Translation<'static, GlslSlot>> {
        typed(translated(self.info.translations, Emit::Glsl330), Placement::glsl)
    }

    /// Its GLSL for OpenGL ES 3.0 and WebGL2, if `emit` lists `glsl300es`.
    pub const fn glsl300es(&self) -> Option<Translation<'static, GlslSlot>> {
        typed(translated(self.info.translations, Emit::Glsl300Es), Placement::glsl)
    }

    /// The name of its file, like `post/blur.comp`.
    pub const fn name(&self) -> &'static str {
        self.info.name
    }

    /// Its variant, like `SKINNED=true QUALITY=LOW`, for labels. Empty if there are no variants.
    ///
    /// It ends in `pipeline=NAME` for a stage that was compiled with that pipeline's defines.
    pub const fn variant(&self) -> &'static str {
        self.info.variant
    }

    /// Its stage.
    pub const fn stage(&self) -> Stage {
        self.info.stage
    }

    /// The name of its entry point.
    pub const fn entry_point(&self) -> &'static str {
        match self.info.entry_point.to_str() {
            Ok(name) => name,
            Err(_) => panic!("generated names are UTF-8"),
        }
    }

    /// The name of its entry point, as Vulkan takes it.
    pub const fn entry_point_c_str(&self) -> &'static CStr {
        self.info.entry_point
    }

    /// Every binding that it declares, used or not, and all of its shared sets, by set and number.
    pub const fn bindings(&self) -> &'static [Binding] {
        self.info.bindings
    }

    /// The range of its push constants.
    pub const fn push_constant_range(&self) -> Option<PushConstantRange> {
        self.info.push
    }

    /// The layout of a pipeline that has no other stage.
    pub const fn layout(&self) -> Layout<'static> {
        let range =
            if self.info.shared_push.is_some() { &self.info.shared_push } else { &self.info.push };
        let mut layout = layout(self.info.bindings, range.as_slice());
        layout.pushes_to_wgsl = self.info.push.is_some() && self.wgsl().is_some();
        layout.pushed = self.info.pushed;
        layout
    }

    /// Those of its bindings that its code mentions.
    #[cfg(feature = "alloc")]
    pub(crate) fn used_bindings(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        let unused = self.info.unused;
        let all = self.info.bindings.iter().enumerate();
        all.filter(move |(index, _)| !unused.contains(index)).map(|(_, binding)| binding)
    }

    /// The range that the `push-range` setting gives its layout.
    #[cfg(feature = "alloc")]
    pub(crate) fn shared_push_range(&self) -> Option<PushConstantRange> {
        self.info.shared_push
    }

    /// Its specialization constants, by id.
    pub const fn spec_constants(&self) -> &'static [SpecConstant] {
        self.info.constants
    }

    /// Its inputs by location, without built-ins.
    pub const fn inputs(&self) -> &'static [Variable] {
        self.info.inputs
    }

    /// Its outputs by location, without built-ins.
    pub const fn outputs(&self) -> &'static [Variable] {
        self.info.outputs
    }

    /// The numbers of the SPIR-V capabilities that it declares, in rising order.
    pub const fn capabilities(&self) -> &'static [u32] {
        self.info.capabilities
    }

    /// The SPIR-V extensions that it declares, like `SPV_KHR_ray_query`.
    pub const fn extensions(&self) -> &'static [&'static str] {
        self.info.extensions
    }

    /// The layout rules that its blocks need from a device.
    pub const fn block_layout(&self) -> BlockLayout {
        self.info.block_layout
    }

    /// The workgroup size of a compute, task or mesh shader that is not specialized.
    pub const fn workgroup_size(&self) -> Option<[u32; 3]> {
        match self.info.workgroup {
            Some([x, y, z]) => Some([x.default(), y.default(), z.default()]),
            None => None,
        }
    }

    /// The workgroup size under `specialization`.
    ///
    /// `None` for a stage without workgroups, and if a side comes out as zero, as undefined, or
    /// from arithmetic on anything but 32-bit integers.
    pub fn specialized_workgroup_size(&self, specialization: &impl Specialize) -> Option<[u32; 3]> {
        let [x, y, z] = self.info.workgroup?.map(|side| side.evaluate(specialization, Some(self)));
        Some([x?, y?, z?])
    }

    /// The workgroups to dispatch so that at least `invocations` run along each axis.
    ///
    /// # Panics
    /// If the shader's stage has no workgroups.
    #[track_caller]
    pub const fn dispatch_count(&self, invocations: [u32; 3]) -> [u32; 3] {
        cover(invocations, self.workgroup_size().expect("this stage has no workgroups"))
    }

    /// As [`Self::dispatch_count`], for a pipeline that was made with `specialization`.
    ///
    /// # Panics
    /// If [`Self::specialized_workgroup_size`] is `None`.
    #[track_caller]
    pub fn specialized_dispatch_count(
        &self,
        invocations: [u32; 3],
        specialization: &impl Specialize,
    ) -> [u32; 3] {
        let size = self.specialized_workgroup_size(specialization);
        cover(invocations, size.expect("the shader has no workgroup size with these constants"))
    }

    /// Its group's recipe, and its own index among that group's jobs.
    #[doc(hidden)]
    pub const fn __recipe(&self) -> Option<(&'static Recipe, usize)> {
        match self.info.recipe {
            Some(recipe) => Some((recipe, self.info.job)),
            None => None,
        }
    }

    #[doc(hidden)]
    pub const fn __translations(&self) -> &'static [Translated<'static>] {
        self.info.translations
    }

    /// The same interface with other code, which must begin with a SPIR-V header.
    #[doc(hidden)]
    #[must_use]
    pub const fn __with_spirv(self, words: &'static [u32]) -> Self {
        Self { words, ..self }
    }
}

const fn cover(items: [u32; 3], size: [u32; 3]) -> [u32; 3] {
    [items[0].div_ceil(size[0]), items[1].div_ceil(size[1]), items[2].div_ceil(size[2])]
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader")
            .field("name", &self.name())
            .field("variant", &self.variant())
            .field("stage", &self.stage())
            .field("entry_point", &self.entry_point())
            .field("words", &self.words.len())
            .finish_non_exhaustive()
    }
}

/// A module's bytes, aligned and in the machine's order.
#[repr(C, align(4))]
#[doc(hidden)]
pub struct Words<B: ?Sized = [u8]>(B);

#[doc(hidden)]
impl<const N: usize> Words<[u8; N]> {
    pub const fn from_le(bytes: &[u8; N]) -> Self {
        if cfg!(target_endian = "little") { Self(*bytes) } else { Self(swap_words(*bytes)) }
    }
}

/// A module behind a tag that no other has. rustc finds equal constants by their length and their
/// first and last bytes, and is slow when thousands agree in those.
#[repr(C)]
#[doc(hidden)]
pub struct Tagged<const N: usize> {
    tag: [u8; 16],
    pub words: Words<[u8; N]>,
}

#[doc(hidden)]
impl<const N: usize> Tagged<N> {
    /// `bytes` are the tag and then the module.
    pub const fn from_le(bytes: &[u8]) -> Self {
        let (Some(tag), Some(module)) = (bytes.first_chunk(), bytes.last_chunk()) else {
            panic!("too few bytes for a tagged module");
        };
        Self { tag: *tag, words: Words::from_le(module) }
    }
}

const fn swap_words<const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    let mut at = 0;
    while at + 4 <= N {
        (bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]) =
            (bytes[at + 3], bytes[at + 2], bytes[at + 1], bytes[at]);
        at += 4;
    }
    bytes
}

#[doc(hidden)]
pub const fn shader(words: &'static Words, info: &'static Info) -> Shader {
    let bytes = &words.0;
    // SAFETY: `Words` puts the bytes at a multiple of 4, the length is rounded down, any bits are
    // a `u32`, and the memory is immutable for ever.
    let words = unsafe { core::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 4) };
    Shader { words, info }
}

/// All of a [`Shader`] but its code. Generated code sets only what it needs, so this can grow.
#[derive(PartialEq)]
#[doc(hidden)]
pub struct Info {
    name: &'static str,
    variant: &'static str,
    stage: Stage,
    entry_point: &'static CStr,
    bindings: &'static [Binding],
    /// Indices into `bindings`.
    unused: &'static [usize],
    push: Option<PushConstantRange>,
    shared_push: Option<PushConstantRange>,
    pushed: Option<&'static [u64]>,
    constants: &'static [SpecConstant],
    workgroup: Option<[Formula; 3]>,
    inputs: &'static [Variable],
    outputs: &'static [Variable],
    capabilities: &'static [u32],
    extensions: &'static [&'static str],
    block_layout: BlockLayout,
    translations: &'static [Translated<'static>],
    recipe: Option<&'static Recipe>,
    job: usize,
}

#[doc(hidden)]
pub const fn info(name: &'static str, stage: Stage) -> Info {
    const SHADER_CAPABILITY: u32 = 1;
    Info {
        name,
        variant: "",
        stage,
        entry_point: c"main",
        bindings: &[],
        unused: &[],
        push: None,
        shared_push: None,
        pushed: None,
        constants: &[],
        workgroup: None,
        inputs: &[],
        outputs: &[],
        capabilities: &[SHADER_CAPABILITY],
        extensions: &[],
        block_layout: BlockLayout::Standard,
        translations: &[],
        recipe: None,
        job: 0,
    }
}

macro_rules! setters {
    ($($field:ident: $type:ty,)*) => {
        $(pub const fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        })*
    };
}

#[doc(hidden)]
impl Info {
    setters! {
        variant: &'static str,
        entry_point: &'static CStr,
        bindings: &'static [Binding],
        unused: &'static [usize],
        constants: &'static [SpecConstant],
        inputs: &'static [Variable],
        outputs: &'static [Variable],
        capabilities: &'static [u32],
        extensions: &'static [&'static str],
        block_layout: BlockLayout,
        translations: &'static [Translated<'static>],
    }

    pub const fn push(self, offset: u32, size: u32) -> Self {
        Self { push: Some(push_range(self.stage.mask(), offset, size)), ..self }
    }

    pub const fn shared_push(self, range: PushConstantRange) -> Self {
        Self { shared_push: Some(range), ..self }
    }

    pub const fn only_pushing(self, ids: &'static [u64]) -> Self {
        Self { pushed: Some(ids), ..self }
    }

    pub const fn workgroup(self, [x, y, z]: [u32; 3]) -> Self {
        self.specialized_workgroup([Formula::Fixed(x), Formula::Fixed(y), Formula::Fixed(z)])
    }

    pub const fn specialized_workgroup(self, size: [Formula; 3]) -> Self {
        Self { workgroup: Some(size), ..self }
    }

    pub const fn recipe(self, recipe: Option<&'static Recipe>, job: usize) -> Self {
        Self { recipe, job, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SpecValue;
    use crate::specialization::spec_constant;

    #[test]
    fn words_are_read_as_little_endian() {
        static WORDS: &Words = &Words::from_le(b"\x03\x02\x23\x07\x00\x05\x01\x00");
        const SHADER: Shader = shader(WORDS, &info("a.comp", Stage::Compute).workgroup([8, 4, 1]));
        assert_eq!(SHADER.spirv(), [0x0723_0203, 0x0001_0500]);
        assert_eq!(SHADER.spirv_version(), (1, 5));
        assert_eq!(SHADER.dispatch_count([17, 4, 0]), [3, 1, 0]);
        assert_eq!(swap_words([1, 2, 3, 4, 5, 6, 7, 8]), [4, 3, 2, 1, 8, 7, 6, 5]);
    }

    #[test]
    fn a_shader_with_a_nan_constant_equals_itself() {
        static WORDS: &Words = &Words::from_le(b"\x03\x02\x23\x07\x00\x05\x01\x00");
        const NAN: &[SpecConstant] = &[spec_constant("UNSET", 0, 0, SpecValue::F32(f32::NAN))];
        const ONE: &[SpecConstant] = &[spec_constant("UNSET", 0, 0, SpecValue::F32(1.0))];
        const FIRST: Shader = shader(WORDS, &info("a.frag", Stage::Fragment).constants(NAN));
        const OTHER: Shader = shader(WORDS, &info("a.frag", Stage::Fragment).constants(ONE));
        assert_eq!([FIRST, OTHER].map(|it| it == FIRST), [true, false]);
    }
}
