//! The programs that a toolchain holds.

use crate::Request;

/// One library of C++, as a program. Each is built alone, when a shader first needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Compiles GLSL and HLSL.
    Glslang,
    /// Legalises, optimises and validates.
    SpirvTools,
    /// Writes MSL, HLSL and GLSL.
    SpirvCross,
}

impl Part {
    /// Every part.
    pub const ALL: [Self; 3] = [Self::Glslang, Self::SpirvTools, Self::SpirvCross];

    /// The part that answers a request. naga is none: it has no C++, and is always embedded.
    pub fn for_request(request: &Request) -> Option<Self> {
        match request {
            Request::Preprocess(_) | Request::Compile(_) | Request::CheckForOpenGl(_) => {
                Some(Self::Glslang)
            }
            Request::Tools(_) => Some(Self::SpirvTools),
            Request::Cross(_) => Some(Self::SpirvCross),
            Request::Naga(_) | Request::Wgsl(_) | Request::Header(_) => None,
        }
    }

    /// Its name as a file, as a Cargo feature of the worker and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glslang => "glslang",
            Self::SpirvTools => "spirv-tools",
            Self::SpirvCross => "spirv-cross",
        }
    }

    /// Whether the embedded worker has it.
    pub fn is_embedded(self) -> bool {
        match self {
            Self::Glslang => cfg!(feature = "glslang"),
            Self::SpirvTools => cfg!(feature = "spirv-tools"),
            Self::SpirvCross => cfg!(feature = "spirv-cross"),
        }
    }

    /// How many files of C++ the pinned version has, for showing progress.
    pub(super) fn cpp_files(self) -> usize {
        match self {
            Self::Glslang => 47,
            Self::SpirvTools => 194,
            Self::SpirvCross => 11,
        }
    }
}
