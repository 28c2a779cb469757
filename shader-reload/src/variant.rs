//! Shaders that a program has compiled while it runs.

use std::borrow::Borrow;
use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU64, Ordering};

use shader_runtime::__private::{Emit, Placement, typed};
use shader_runtime::{GlslSlot, HlslSlot, MslSlot, Shader, Translation};

use crate::Reloader;
use crate::code::Code;
use crate::reflection::Reflection;

/// Shaders with defines that the program chooses, for [`Reloader::compile`].
///
/// Several that are one entry point each are linked and checked as a pipeline.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Variant {
    pub(crate) sources: Vec<VariantSource>,
    pub(crate) defines: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
#[allow(dead_code, reason = "a build that does not reload compiles nothing")]
pub(crate) enum VariantSource {
    Shader(Shader),
    File(String),
}

/// Stands for one call of [`Reloader::compile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariantId(pub(crate) u64);

/// One entry point of a variant.
#[derive(Clone)]
pub struct Module {
    pub(crate) code: Code,
    pub(crate) reflection: Reflection,
}

impl Variant {
    /// Of some of the reloader's shaders, such as a pipeline's `STAGES`, with the settings of their build.
    pub fn of(shaders: impl IntoIterator<Item: Borrow<Shader>>) -> Self {
        let sources = shaders.into_iter().map(|it| VariantSource::Shader(*it.borrow()));
        Self { sources: sources.collect(), defines: Vec::new() }
    }

    /// Adds each entry point of the file at `name` below the shader folder, which the build need not
    /// have seen. It has the manifest's settings for a debug build, and the first value of each axis.
    pub fn file(mut self, name: impl Into<String>) -> Self {
        self.sources.push(VariantSource::File(name.into()));
        self
    }

    /// Defines a macro as the text of `value`, in place of any define of that name, or sets an axis.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }
}

impl Reloader {
    /// Starts to compile `variant` through the cache, and returns at once.
    ///
    /// A later [`poll`](Self::poll) gives [`Event::VariantCompiled`](crate::Event::VariantCompiled) or
    /// [`Event::VariantFailed`](crate::Event::VariantFailed), and so does each edit until you
    /// [`forget`](Self::forget) it. The generated Rust says nothing of a variant: use its reflection.
    pub fn compile(&mut self, variant: Variant) -> VariantId {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = VariantId(COUNT.fetch_add(1, Ordering::Relaxed));
        self.source.compile(id, variant);
        id
    }

    /// The last good modules of `variant`, in the order in which it lists its shaders.
    pub fn modules(&self, variant: VariantId) -> Option<&[Module]> {
        self.source.modules(variant)
    }

    /// Stops watching `variant`, and frees its modules.
    pub fn forget(&mut self, variant: VariantId) {
        self.source.forget(variant);
    }
}

impl Module {
    /// Its SPIR-V.
    pub fn spirv(&self) -> &[u32] {
        &self.code.words
    }

    /// Its stage, its entry point, and what it asks of a program.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    /// Its WGSL, if the `emit` setting lists `wgsl`.
    pub fn wgsl(&self) -> Option<Translation<'_>> {
        typed(self.code.translated(Emit::Wgsl), Placement::wgsl)
    }

    /// Its MSL, if `emit` lists `msl`.
    pub fn msl(&self) -> Option<Translation<'_, MslSlot>> {
        typed(self.code.translated(Emit::Msl), Placement::msl)
    }

    /// Its HLSL, if `emit` lists `hlsl`.
    pub fn hlsl(&self) -> Option<Translation<'_, HlslSlot>> {
        typed(self.code.translated(Emit::Hlsl), Placement::hlsl)
    }

    /// Its GLSL 330, if `emit` lists `glsl330`.
    pub fn glsl330(&self) -> Option<Translation<'_, GlslSlot>> {
        typed(self.code.translated(Emit::Glsl330), Placement::glsl)
    }

    /// Its GLSL ES 300, if `emit` lists `glsl300es`.
    pub fn glsl300es(&self) -> Option<Translation<'_, GlslSlot>> {
        typed(self.code.translated(Emit::Glsl300Es), Placement::glsl)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("reflection", &self.reflection).finish_non_exhaustive()
    }
}
