//! Why something has no form in wgpu.

use core::fmt;

use crate::Format;

/// Why a shader, a layout or a set cannot be handed to wgpu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The shader with this name was built without `target = "wgpu"`.
    NotBuiltForWgpu(&'static str),
    /// wgpu has no such binding.
    UnsupportedBinding {
        /// The binding's name.
        name: &'static str,
        /// What it is, such as "a combined image sampler".
        what: &'static str,
    },
    /// The binding with this name has an immutable sampler, which wgpu lacks.
    ImmutableSampler(&'static str),
    /// The runtime-sized array with this name has no capacity.
    NoCapacity(&'static str),
    /// A set struct has no field for the layout's binding with this name.
    MissingField(&'static str),
    /// The layout has no binding like the set struct's field with this name.
    MissingBinding(&'static str),
    /// The layout has no bindings in the group with this number.
    EmptyGroup(u32),
    /// wgpu has no vertex format like that of an attribute.
    VertexFormat {
        /// The attribute's location.
        location: u32,
        /// Its format.
        format: Format,
    },
    /// The attribute at this location names a buffer that its layout lacks.
    VertexBuffer(u32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REBUILD: &str = "build it with `target = \"wgpu\"` under [package.metadata.shaders]";
        const OTHER_SET: &str = "use the set struct of the pipeline that the layout is for";
        match self {
            Self::NotBuiltForWgpu(name) => write!(f, "{name} was not built for wgpu: {REBUILD}"),
            Self::UnsupportedBinding { name, what } => {
                write!(f, "`{name}` is {what}, which wgpu cannot bind: {REBUILD}")
            }
            Self::ImmutableSampler(name) => {
                write!(f, "wgpu has no immutable samplers: remove that hint from `{name}`")
            }
            Self::NoCapacity(name) => write!(
                f,
                "the array `{name}` has no length: set `bindings = {{ {name} = {{ capacity = 16 }} }}`, \
                 or use `Binding::with_capacity`"
            ),
            Self::MissingField(name) => write!(f, "the set has no field for `{name}`: {OTHER_SET}"),
            Self::MissingBinding(name) => {
                write!(f, "the layout has no binding like `{name}`: {OTHER_SET}")
            }
            Self::EmptyGroup(group) => write!(f, "the layout has no bindings in group {group}"),
            Self::VertexFormat { location, format } => {
                write!(f, "wgpu has no vertex format like {format:?}, at location {location}")
            }
            Self::VertexBuffer(location) => {
                write!(f, "the attribute at location {location} is in no buffer of its layout")
            }
        }
    }
}

impl core::error::Error for Error {}
