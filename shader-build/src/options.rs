//! Settings once they are resolved for one shader.

use std::collections::BTreeMap;

use crate::stored::{stored_enums, stored_structs};

/// An enum that settings spell as one of a few words.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    const WORDS: &'static [(Self, &'static str)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(choice, _)| *choice == self).map_or("", |(_, word)| word)
    }
}

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        stored_enums! { $name { $($variant),* } }

        impl Choice for $name {
            const WORDS: &'static [(Self, &'static str)] = &[$((Self::$variant, $word),)*];
        }
    };
}

choice! {
    /// The API that the SPIR-V is for.
    Target {
        /// Vulkan 1.0, with SPIR-V 1.0.
        Vulkan1_0 = "vulkan1.0",
        /// Vulkan 1.1, with SPIR-V 1.3.
        Vulkan1_1 = "vulkan1.1",
        /// Vulkan 1.2, with SPIR-V 1.5.
        #[default]
        Vulkan1_2 = "vulkan1.2",
        /// Vulkan 1.3, with SPIR-V 1.6.
        Vulkan1_3 = "vulkan1.3",
        /// Vulkan 1.4, with SPIR-V 1.6.
        Vulkan1_4 = "vulkan1.4",
        /// OpenGL 4.5 with `ARB_gl_spirv`.
        OpenGl4_5 = "opengl4.5",
        /// What wgpu's safe path accepts. Needs the `wgpu` feature.
        Wgpu = "wgpu",
    }
}

impl Target {
    /// The target that a compiler is asked for: naga reads nothing newer than SPIR-V 1.3.
    pub(crate) fn for_compiler(self) -> Self {
        if self == Self::Wgpu { Self::Vulkan1_1 } else { self }
    }
}

choice! {
    /// What a file is written in.
    Language {
        /// GLSL.
        #[default]
        Glsl = "glsl",
        /// HLSL.
        Hlsl = "hlsl",
        /// Slang, which needs `slangc`.
        Slang = "slang",
        /// SPIR-V that is already compiled.
        Spirv = "spirv",
    }
}

choice! {
    /// The program that compiles a shader.
    Compiler {
        /// The glslang that the `glsl` and `hlsl` features build.
        #[default]
        Bundled = "bundled",
        /// An installed `glslc`.
        Glslc = "glslc",
        /// An installed `dxc`.
        Dxc = "dxc",
        /// An installed `slangc`.
        Slangc = "slangc",
    }
}

choice! {
    /// What SPIRV-Tools optimises for.
    Optimize {
        /// The compiler's own output.
        #[default]
        None = "none",
        /// A small module.
        Size = "size",
        /// A fast module.
        Performance = "performance",
    }
}

choice! {
    /// The Rust types of vectors and matrices.
    Math {
        /// Plain arrays.
        #[default]
        Arrays = "arrays",
        /// The types of the `glam` crate.
        Glam = "glam",
        /// The types of the `nalgebra` crate.
        Nalgebra = "nalgebra",
    }
}

/// What is added to the number of each class of HLSL `register`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterShifts {
    /// Constant buffers.
    pub b: u32,
    /// Read-only textures and buffers.
    pub t: u32,
    /// Samplers.
    pub s: u32,
    /// Writable textures and buffers.
    pub u: u32,
}

/// Everything but the sources that decides what SPIR-V comes out. All of it is in the cache key.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct CompileOptions {
    /// The file's language.
    pub language: Language,
    /// The compiler.
    pub compiler: Compiler,
    /// Extra arguments for an installed compiler.
    pub compiler_args: Vec<String>,
    /// The target.
    pub target: Target,
    /// Macro names, which are identifiers, and their one-line values.
    pub defines: BTreeMap<String, String>,
    /// Whether resources and variables without a binding or location get one.
    pub auto_bind: bool,
    /// glslang's relaxed Vulkan rules.
    pub relaxed: bool,
    /// Whether HLSL's `half` and `uint16_t` are 16 bits wide.
    pub hlsl_16bit_types: bool,
    /// Shifts of HLSL registers.
    pub register_shifts: RegisterShifts,
    /// The optimisation level.
    pub optimize: Optimize,
    /// Whether SPIRV-Tools validates the module.
    pub validate: bool,
    /// Whether the module carries its source and line numbers.
    pub debug_info: bool,
}

/// What SPIR-V cannot say about a binding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BindingHint {
    /// The buffer is bound with a dynamic offset.
    pub dynamic: bool,
    /// The number of descriptors in a runtime-sized array.
    pub capacity: Option<u32>,
    /// The sampler is part of the set's layout.
    pub immutable_sampler: bool,
    /// For wgpu: whether the texture is filterable, or the sampler filters.
    pub filtering: Option<bool>,
}

/// The settings that shape the generated Rust and leave the SPIR-V alone.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct RustOptions {
    /// The types of vectors and matrices.
    pub math: Math,
    /// Paths of derive macros for every generated struct. Checked to be plain Rust paths.
    pub derives: Vec<String>,
    /// The user's own Rust type for a shader struct, by its name in the shader. Checked likewise.
    pub types: BTreeMap<String, String>,
    /// Hints by the name of a resource or its block.
    pub bindings: BTreeMap<String, BindingHint>,
}

/// One value of one axis of a shader's variants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VariantValue {
    /// Defined as 1 or 0.
    Bool(bool),
    /// Defined as itself.
    Integer(i64),
    /// An identifier.
    Word(String),
}

impl std::fmt::Display for VariantValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Word(value) => value.fmt(f),
        }
    }
}

/// A value for each axis, in the order of the settings. Empty for a shader without variants.
pub type Variant = Vec<(String, VariantValue)>;

stored_structs! {
    RegisterShifts { b, t, s, u }
    CompileOptions {
        language, compiler, compiler_args, target, defines, auto_bind, relaxed, hlsl_16bit_types,
        register_shifts, optimize, validate, debug_info
    }
    BindingHint { dynamic, capacity, immutable_sampler, filtering }
    RustOptions { math, derives, types, bindings }
}

stored_enums! {
    VariantValue { Bool(a), Integer(a), Word(a) }
}
