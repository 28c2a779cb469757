//! Why something has no form in wgpu.

use core::fmt;

use crate::Format;

/// Why a shader, a layout or a set cannot be handed to wgpu.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A shader was built without `target = "wgpu"`.
    #[non_exhaustive]
    NotBuiltForWgpu {
        /// The shader's name.
        shader: &'static str,
    },
    /// In a web build, a shader needs WGSL and was built without it.
    #[non_exhaustive]
    NoWgsl {
        /// The shader's name.
        shader: &'static str,
    },
    /// In a web build, a shader needs WGSL and was given other SPIR-V than its own.
    #[non_exhaustive]
    NoWgslForOtherCode {
        /// The shader's name.
        shader: &'static str,
    },
    /// In a web build, shaders with push constants have no WGSL, and the device has no immediates.
    NoImmediates,
    /// In a web build, a layout with push constants has a binding in group 3 or above.
    #[non_exhaustive]
    PushGroupTaken {
        /// The binding's name.
        binding: &'static str,
    },
    /// A `Push` struct ends after the layout's push constants.
    #[non_exhaustive]
    PushOutOfRange {
        /// The struct's name.
        push: &'static str,
    },
    /// A `Push` struct is that of shaders which the layout is not for.
    #[non_exhaustive]
    OtherPushConstants {
        /// The struct's name.
        push: &'static str,
    },
    /// wgpu has no such binding.
    #[non_exhaustive]
    UnsupportedBinding {
        /// The binding's name.
        binding: &'static str,
        /// What it is, such as "a combined image sampler".
        what: &'static str,
    },
    /// A binding has an immutable sampler, which wgpu lacks.
    #[non_exhaustive]
    ImmutableSampler {
        /// The binding's name.
        binding: &'static str,
    },
    /// A runtime-sized array has no stated capacity.
    #[non_exhaustive]
    NoCapacity {
        /// The binding's name.
        binding: &'static str,
    },
    /// A set struct has no field for a binding of the layout.
    #[non_exhaustive]
    MissingField {
        /// The binding's name.
        binding: &'static str,
    },
    /// The layout has no binding like one of a set struct's fields.
    #[non_exhaustive]
    NotInLayout {
        /// The binding's name.
        binding: &'static str,
    },
    /// The layout has no bindings in a group.
    #[non_exhaustive]
    EmptyGroup {
        /// The group's number.
        group: u32,
    },
    /// wgpu has no vertex format like that of an attribute.
    #[non_exhaustive]
    VertexFormat {
        /// The attribute's location.
        location: u32,
        /// Its format.
        format: Format,
    },
    /// An attribute names a buffer that its layout lacks.
    #[non_exhaustive]
    VertexBuffer {
        /// The attribute's location.
        location: u32,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REBUILD: &str = "build it with `target = \"wgpu\"` under [package.metadata.shaders]";
        const OTHER_SET: &str = "use the set struct of the pipeline that the layout is for";
        match self {
            Self::NotBuiltForWgpu { shader } => {
                write!(f, "{shader} was not built for wgpu: {REBUILD}")
            }
            Self::NoWgsl { shader } => write!(
                f,
                "{shader} has no WGSL, which it needs on the web: add \"webgpu\" or \"webgl2\" to \
                 `backends` under [package.metadata.shaders]"
            ),
            Self::NoWgslForOtherCode { shader } => write!(
                f,
                "on the web, {shader} runs as the WGSL of its build, and other SPIR-V cannot \
                 replace it: give its WGSL to `module_descriptor_with`"
            ),
            Self::NoImmediates => f.write_str(
                "this device has no push constants: add \"webgpu\" or \"webgl2\" to `backends` under \
                 [package.metadata.shaders], which makes them a uniform buffer",
            ),
            Self::PushGroupTaken { binding } => write!(
                f,
                "on the web, push constants are the last group, 3: move `{binding}` to set 0, 1 or 2"
            ),
            Self::PushOutOfRange { push } => write!(
                f,
                "the layout has no room for `{push}`: use the `Push` of a shader that the layout is for"
            ),
            Self::OtherPushConstants { push } => {
                write!(f, "`{push}` is the push constants of another pipeline's shaders")
            }
            Self::UnsupportedBinding { binding, what } => {
                write!(f, "`{binding}` is {what}, which wgpu cannot bind: {REBUILD}")
            }
            Self::ImmutableSampler { binding } => {
                write!(f, "wgpu has no immutable samplers: remove that hint from `{binding}`")
            }
            Self::NoCapacity { binding } => write!(
                f,
                "the array `{binding}` has no length: set \
                 `bindings = {{ {binding} = {{ capacity = 16 }} }}`, or use `Binding::with_capacity`"
            ),
            Self::MissingField { binding } => {
                write!(f, "the set has no field for `{binding}`: {OTHER_SET}")
            }
            Self::NotInLayout { binding } => {
                write!(f, "the layout has no binding like `{binding}`: {OTHER_SET}")
            }
            Self::EmptyGroup { group } => write!(f, "the layout has no bindings in group {group}"),
            Self::VertexFormat { location, format } => {
                write!(f, "wgpu has no vertex format like {format:?}, at location {location}")
            }
            Self::VertexBuffer { location } => {
                write!(f, "the attribute at location {location} is in no buffer of its layout")
            }
        }
    }
}

impl core::error::Error for Error {}
