//! Specialization constants.

use crate::{F16, Shader};

/// The value of a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the types'")]
pub enum SpecValue {
    Bool(bool),
    I8(i8),
    U8(u8),
    I16(i16),
    U16(u16),
    I32(i32),
    U32(u32),
    I64(i64),
    U64(u64),
    F16(F16),
    F32(f32),
    F64(f64),
}

macro_rules! numbers {
    ($($variant:ident)*) => {
        impl SpecValue {
            /// The bytes that it takes in specialization data. A bool takes four.
            pub const fn size(self) -> usize {
                match self {
                    Self::Bool(_) => 4,
                    $(Self::$variant(value) => size_of_val(&value),)*
                }
            }

            fn write(self, bytes: &mut [u8]) {
                match self {
                    Self::Bool(value) => Self::U32(value.into()).write(bytes),
                    $(Self::$variant(value) => bytes.copy_from_slice(bytemuck::bytes_of(&value)),)*
                }
            }

            /// A value of the same type, from [`Self::size`] bytes.
            fn read(self, bytes: &[u8]) -> Self {
                match self {
                    Self::Bool(_) => Self::Bool(bytes != [0; 4]),
                    $(Self::$variant(_) => Self::$variant(bytemuck::pod_read_unaligned(bytes)),)*
                }
            }
        }
    };
}

numbers!(I8 U8 I16 U16 I32 U32 I64 U64 F16 F32 F64);

impl SpecValue {
    /// Its bits, extended with zeros. A bool is 0 or 1.
    pub const fn bits(self) -> u64 {
        match self {
            Self::Bool(value) => value as u64,
            Self::I8(value) => value.cast_unsigned() as u64,
            Self::U8(value) => value as u64,
            Self::I16(value) => value.cast_unsigned() as u64,
            Self::U16(value) => value as u64,
            Self::I32(value) => value.cast_unsigned() as u64,
            Self::U32(value) => value as u64,
            Self::I64(value) => value.cast_unsigned(),
            Self::U64(value) => value,
            Self::F16(value) => value.to_bits() as u64,
            Self::F32(value) => value.to_bits() as u64,
            Self::F64(value) => value.to_bits(),
        }
    }
}

/// A constant that a program may set when it creates a pipeline, and its map entry.
#[derive(Clone, Copy, Debug)]
pub struct SpecConstant {
    name: &'static str,
    id: u32,
    offset: u32,
    default: SpecValue,
}

#[doc(hidden)]
pub const fn spec_constant(
    name: &'static str,
    id: u32,
    offset: u32,
    default: SpecValue,
) -> SpecConstant {
    SpecConstant { name, id, offset, default }
}

impl SpecConstant {
    /// Its name in the shader.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its `constant_id`.
    pub const fn id(&self) -> u32 {
        self.id
    }

    /// Where its value lies in [`Specialize::data`].
    pub const fn offset(&self) -> u32 {
        self.offset
    }

    /// The bytes that its value takes there.
    pub const fn size(&self) -> usize {
        self.default.size()
    }

    /// The value that the shader gives it.
    pub const fn default(&self) -> SpecValue {
        self.default
    }

    /// Whether two stages of a pipeline mean different constants by its id.
    pub(crate) fn shares_id<S: Specialize>(&self, _: &S) -> bool {
        S::CONSTANTS.iter().filter(|other| other.id == self.id).count() > 1
    }

    /// Whether `shader` is to get this one of `all`, and not another with its id.
    pub(crate) fn is_for(&self, shader: &Shader, all: &impl Specialize) -> bool {
        !self.shares_id(all) || self.is_declared_by(shader)
    }

    pub(crate) fn is_declared_by(&self, shader: &Shader) -> bool {
        shader.spec_constants().iter().any(|own| Self { offset: self.offset, ..*own } == *self)
    }

    fn bytes(&self) -> core::ops::Range<usize> {
        self.offset as usize..self.offset as usize + self.size()
    }
}

/// Defaults are compared by their bits, so that a shader equals itself even if one is a NaN.
impl PartialEq for SpecConstant {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (it.name, it.id, it.offset, core::mem::discriminant(&it.default), it.default.bits())
        };
        key(self) == key(other)
    }
}

/// Values for the specialization constants of a shader or a pipeline: a generated `Specialization`,
/// or `()` for none.
///
/// Do not implement it yourself: it may gain required items in any release.
pub trait Specialize {
    /// The constants by id, which are also the map entries for [`Self::data`].
    ///
    /// A pipeline's has an id twice if two stages mean different constants by it.
    const CONSTANTS: &'static [SpecConstant];

    /// An array of bytes.
    type Data: AsRef<[u8]> + Copy + 'static;

    /// The values as a driver takes them.
    fn data(&self) -> Self::Data;

    /// Each constant with its value.
    fn values(&self) -> impl Iterator<Item = (&'static SpecConstant, SpecValue)> {
        let data = self.data();
        let value =
            move |constant: &SpecConstant| constant.default.read(&data.as_ref()[constant.bytes()]);
        Self::CONSTANTS.iter().map(move |constant| (constant, value(constant)))
    }

    /// The value of the constant `id`.
    fn get(&self, id: u32) -> Option<SpecValue> {
        self.values().find(|(constant, _)| constant.id == id).map(|(_, value)| value)
    }

    /// Whether every constant has the shader's own value.
    fn is_default(&self) -> bool {
        self.values().all(|(constant, value)| constant.default.bits() == value.bits())
    }
}

impl Specialize for () {
    const CONSTANTS: &'static [SpecConstant] = &[];
    type Data = [u8; 0];

    fn data(&self) -> Self::Data {
        []
    }
}

#[doc(hidden)]
pub fn spec_data<const N: usize>(constants: &[SpecConstant], values: &[SpecValue]) -> [u8; N] {
    let mut data = [0; N];
    for (constant, value) in constants.iter().zip(values) {
        value.write(&mut data[constant.bytes()]);
    }
    data
}
