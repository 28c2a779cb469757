//! How vertex buffers feed a vertex shader.

pub(crate) mod mapping;

use core::fmt;

use crate::{F16, Format, Scalar, Shader, Unaligned, Variable};

/// When a vertex buffer moves on to its next element. The numbers are `VkVertexInputRate`'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputRate {
    /// With each vertex.
    Vertex = 0,
    /// With each instance.
    Instance = 1,
}

/// One vertex buffer. Its binding is its index in [`VertexLayout::buffers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The distance between its elements.
    pub stride: u32,
    /// When it moves on.
    pub rate: InputRate,
}

impl VertexBuffer {
    /// A buffer with these fields.
    pub const fn new(stride: u32, rate: InputRate) -> Self {
        Self { stride, rate }
    }
}

/// Where the value at one location comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// The location.
    pub location: u32,
    /// An index into [`VertexLayout::buffers`].
    pub buffer: u32,
    /// Its format in the buffer.
    pub format: Format,
    /// Its offset in each element.
    pub offset: u32,
}

impl VertexAttribute {
    /// An attribute with these fields.
    pub const fn new(location: u32, buffer: u32, format: Format, offset: u32) -> Self {
        Self { location, buffer, format, offset }
    }
}

/// The vertex input of a pipeline.
///
/// It is a generated `Vertex::LAYOUT`, the result of [`vertex_layout!`](crate::vertex_layout), or
/// put together at run time and then [checked](Self::check).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexLayout<'a> {
    buffers: &'a [VertexBuffer],
    attributes: &'a [VertexAttribute],
}

impl<'a> VertexLayout<'a> {
    /// The layout of a shader without inputs.
    pub const EMPTY: Self = Self::new(&[], &[]);

    /// A layout of these buffers and attributes.
    pub const fn new(buffers: &'a [VertexBuffer], attributes: &'a [VertexAttribute]) -> Self {
        Self { buffers, attributes }
    }

    /// The buffers, by binding.
    pub const fn buffers(&self) -> &'a [VertexBuffer] {
        self.buffers
    }

    /// The attributes of all the buffers.
    pub const fn attributes(&self) -> &'a [VertexAttribute] {
        self.attributes
    }

    /// Checks that every input of `shader` has an attribute that it can read.
    ///
    /// # Errors
    /// For the first input that has none.
    pub fn check(&self, shader: &Shader) -> Result<(), VertexError> {
        for input in shader.inputs() {
            for location in (0..input.vectors()).map(|vector| input.location_of(vector)) {
                let supplies = |attribute: &&VertexAttribute| {
                    attribute.location == location
                        && (attribute.buffer as usize) < self.buffers.len()
                };
                let name = input.name();
                let Some(&VertexAttribute { format, .. }) = self.attributes.iter().find(supplies)
                else {
                    return Err(VertexError::Missing { input: name, location });
                };
                if !can_read(input, format) {
                    return Err(VertexError::Format { input: name, format });
                }
            }
        }
        Ok(())
    }
}

/// Vulkan converts within a class and fills in missing components, except for 64-bit ones.
const fn can_read(input: &Variable, format: Format) -> bool {
    let Some(shape) = format.shape() else { return false };
    shape.class as u8 == input.scalar().class() as u8
        && (input.scalar().size() < 8 || shape.components >= input.skipped() + input.components())
}

/// Why a [`VertexLayout`] does not fit a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VertexError {
    /// No buffer supplies one of an input's locations.
    #[non_exhaustive]
    Missing {
        /// The input's name.
        input: &'static str,
        /// The location.
        location: u32,
    },
    /// An input cannot read the format of its attribute.
    #[non_exhaustive]
    Format {
        /// The input's name.
        input: &'static str,
        /// The format.
        format: Format,
    },
}

impl fmt::Display for VertexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { input, location } => {
                write!(f, "nothing supplies the input `{input}` at location {location}")
            }
            Self::Format { input, format } => {
                write!(f, "the input `{input}` cannot read the format {format:?}")
            }
        }
    }
}

impl core::error::Error for VertexError {}

/// A type whose format [`vertex_layout!`](crate::vertex_layout) can tell: numbers with no gaps.
#[diagnostic::on_unimplemented(
    message = "the vertex format of `{Self}` is not known",
    note = "state it, as in `position as R32G32B32_SFLOAT`",
    note = "or turn on the feature of shader-runtime for the type's crate, such as `glam-034`"
)]
pub trait VertexData: Copy {
    /// The type of each number.
    const SCALAR: Scalar;
}

macro_rules! vertex_data {
    ($($type:ty => $scalar:ident),*) => {
        $(impl VertexData for $type {
            const SCALAR: Scalar = Scalar::$scalar;
        })*
    };
}

vertex_data!(i8 => I8, u8 => U8, i16 => I16, u16 => U16, i32 => I32, u32 => U32);
vertex_data!(i64 => I64, u64 => U64, F16 => F16, f32 => F32, f64 => F64);

impl<T: VertexData, const N: usize> VertexData for [T; N] {
    const SCALAR: Scalar = T::SCALAR;
}

impl<T: VertexData> VertexData for Unaligned<T> {
    const SCALAR: Scalar = T::SCALAR;
}
