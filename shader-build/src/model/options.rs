//! The values that settings can have.

use serde::{Deserialize, Serialize};

use super::Stage;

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
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }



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

    /// The newest version of SPIR-V that it reads.
    pub(crate) fn spirv_version(self) -> (u32, u32) {
        match self {
            Self::Vulkan1_0 | Self::OpenGl4_5 => (1, 0),
            Self::Vulkan1_1 | Self::Wgpu => (1, 3),
            Self::Vulkan1_2 => (1, 5),
            Self::Vulkan1_3 | Self::Vulkan1_4 => (1, 6),
        }
    }
}

choice! {
    /// Where a program on wgpu runs.
    WgpuBackend {
        /// Vulkan.
        #[default]
        Vulkan = "vulkan",
        /// Metal.
        Metal = "metal",
        /// Direct3D 12.
        Dx12 = "dx12",
        /// A browser's WebGPU.
        WebGpu = "webgpu",
        /// A browser's WebGL2.
        WebGl2 = "webgl2",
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
        /// WGSL, which needs the `wgsl` feature, or with imports and conditions `wesl`.
        Wgsl = "wgsl",
    }
}

impl Language {
    /// The language of files that end in `extension`, which is in lower case.
    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        let extensions = |language| match language {
            Self::Glsl => &["glsl"][..],
            Self::Hlsl => &["hlsl", "fx"],
            Self::Slang => &["slang"],
            Self::Spirv => &["spv"],
            Self::Wgsl => &["wgsl", "wesl"],
        };
        Self::WORDS.iter().map(|(it, _)| *it).find(|it| extensions(*it).contains(&extension))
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
        /// The bundled compilers, built once for each machine. It needs none of their features.
        Shared = "shared",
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

/// What a module tells a debugger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DebugInfo {
    #[default]
    None,
    /// `OpSource` and `OpLine`.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`, which has functions, scopes and variables too.
    Full,
}

/// As settings spell it. Vendored files hold these words.
impl std::fmt::Display for DebugInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::None => "false",
            Self::Lines => "true",
            Self::Full => "full",
        })
    }
}

choice! {
    /// A language that a shader is translated into, beside its SPIR-V.
    Emit {
        /// WGSL, from naga. Needs the `wgpu` feature.
        #[default]
        Wgsl = "wgsl",
        /// The Metal Shading Language. It and those below need the `spirv-cross` feature.
        Msl = "msl",
        /// HLSL, for Direct3D 12.
        Hlsl = "hlsl",
        /// GLSL for OpenGL 3.3.
        Glsl330 = "glsl330",
        /// GLSL for OpenGL ES 3.0 and WebGL2.
        Glsl300Es = "glsl300es",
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl WgpuBackend {
    /// How a message begins that is about some back ends. Their words follow, in backticks.
    pub(crate) const MESSAGE_START: &str = "wgpu on";

    /// Those that a message is about.
    pub(crate) fn named_in(message: &str) -> impl Iterator<Item = Self> {
        let words =
            message.strip_prefix(Self::MESSAGE_START).unwrap_or_default().split_whitespace();
        words.filter(|word| *word != "and").map_while(|word| {
            let word = word.trim_matches(['`', ',']);
            Self::WORDS.iter().find(|it| it.1 == word).map(|it| it.0)
        })
    }
}

/// What SPIR-V cannot say about a binding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BindingHint {
    /// The buffer is bound with a dynamic offset.
    pub dynamic: bool,
    /// The number of descriptors in a runtime-sized array.
    pub capacity: Option<u32>,
    /// The sampler is part of the set's layout.
    pub immutable_sampler: bool,
    /// For wgpu: whether the texture is filterable, or the sampler filters.
    pub filtering: Option<bool>,
    /// For wgpu: the texture holds depths, or the sampler compares them.
    pub comparison: bool,
}

/// The one push-constant range that layouts get in place of their shaders' own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SharedPushRange {
    pub size: u32,
    /// `None` for all.
    pub stages: Option<Vec<Stage>>,
}

/// One value of one axis of a shader's variants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum VariantValue {
    /// Defined as 1 or 0.
    Bool(bool),
    /// Defined as itself.
    Integer(i64),
    /// An identifier.
    Word(String),
    /// The name of a table of defines. Its axis is [`PRESET_AXIS`], which is no macro.
    Preset(String),
}

/// The axis that the `presets` setting makes.
pub const PRESET_AXIS: &str = "preset";

impl std::fmt::Display for VariantValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Word(value) | Self::Preset(value) => value.fmt(f),
        }
    }
}

/// A value for each axis, in the order of the settings. Empty for a shader without variants.
pub type Variant = Vec<(String, VariantValue)>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_message_names_back_ends() {
        let named = |message| Vec::from_iter(WgpuBackend::named_in(message).map(Choice::word));
        assert_eq!(
            named("wgpu on `vulkan`, `metal` and `dx12` lacks it"),
            ["vulkan", "metal", "dx12"]
        );
        assert_eq!(named("wgpu on `metal` does not support `vulkan`"), ["metal"]);
        assert_eq!(named("`metal` is unused"), [""; 0]);
    }
}
