//! Types in memory, with the layout that the module's decorations give them.

use serde::{Deserialize, Serialize};

use super::Length;

/// A number or a bool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    /// Only in constants: compilers store the bools of a block as [`Self::U32`].
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    BF16,
    F8E4M3,
    F8E5M2,
}

impl Scalar {
    /// Its size in bytes. A bool is specialized with four.
    pub fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::F8E4M3 | Self::F8E5M2 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Its name in GLSL, and the prefix of its vectors and matrices.
    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::I8 => ("int8_t", "i8"),
            Self::U8 => ("uint8_t", "u8"),
            Self::I16 => ("int16_t", "i16"),
            Self::U16 => ("uint16_t", "u16"),
            Self::I32 => ("int", "i"),
            Self::U32 => ("uint", "u"),
            Self::I64 => ("int64_t", "i64"),
            Self::U64 => ("uint64_t", "u64"),
            Self::F16 => ("float16_t", "f16"),
            Self::F32 => ("float", ""),
            Self::F64 => ("double", "d"),
            Self::BF16 => ("bfloat16_t", "bf16"),
            Self::F8E4M3 => ("floate4m3_t", "fe4m3"),
            Self::F8E5M2 => ("floate5m2_t", "fe5m2"),
        }
    }

    /// The GLSL name of `columns` vectors of `rows` of this, for messages and documentation.
    pub fn describe(self, columns: u32, rows: u32) -> String {
        let (name, prefix) = self.spelling();
        match (columns, rows) {
            (1, 1) => name.into(),
            (1, _) => format!("{prefix}vec{rows}"),
            _ if columns == rows => format!("{prefix}mat{columns}"),
            _ => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

/// An index into [`Reflection::structs`](super::Reflection::structs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct StructId(pub usize);

/// The type of a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum Type {
    Scalar(Scalar),
    /// Two to four numbers with no gaps. A longer vector is reflected as an array.
    Vector(Scalar, u32),
    /// Vectors at a stride.
    Matrix(Matrix),
    /// Elements at a stride.
    Array {
        /// Never a runtime-sized array.
        #[cfg_attr(feature = "watch", serde(deserialize_with = "within_depth"))]
        element: Box<Type>,
        /// [`Length::Runtime`] only in the member that lies last in its struct.
        length: Length,
        /// At least the element's extent.
        stride: u32,
    },
    /// A struct held by value.
    Struct(StructId),
    /// An 8-byte device address.
    Pointer(#[cfg_attr(feature = "watch", serde(deserialize_with = "within_depth"))] Box<Type>),
}

/// A recipe may come over a connection, and must not overflow the stack.
#[cfg(feature = "watch")]
fn within_depth<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Box<Type>, D::Error> {
    const DEEPEST: u32 = 512;
    thread_local!(static DEPTH: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return Err(serde::de::Error::custom("a type nests too deeply"));
    }
    DEPTH.set(depth + 1);
    let inner = Deserialize::deserialize(input);
    DEPTH.set(depth);
    inner
}

/// A matrix in SPIR-V's and GLSL's terms. HLSL's rows are its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Matrix {
    pub scalar: Scalar,
    /// One to four: only HLSL has matrices of one column or row.
    pub columns: u32,
    /// One to four.
    pub rows: u32,
    /// The distance between the vectors in memory.
    pub stride: u32,
    /// Whether those vectors are rows.
    pub row_major: bool,
}

impl Matrix {
    /// The number of vectors in memory, and of components in each.
    pub fn vectors(self) -> (u32, u32) {
        if self.row_major { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }
}

/// A block, or a struct inside one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Struct {
    /// A block without a useful name is named after its variable, and a struct after its member.
    pub name: String,
    /// In the order of declaration, which need not be that of the offsets. May be empty.
    pub members: Vec<Member>,
    /// The highest `offset + size` of a member. SPIR-V gives a struct no padding of its own.
    pub size: u32,
    /// The highest `offset + extent` of a member.
    pub extent: u32,
    /// How far indexing moves a pointer to it, if the module says, or the size of a buffer in WGSL.
    /// At least `extent`.
    pub pointer_stride: Option<u32>,
}

/// One member of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Member {
    /// `member_2` or the like if it has none.
    pub name: String,
    /// In bytes from the start of the struct.
    pub offset: u32,
    pub ty: Type,
    /// Its bytes with every array element and matrix vector at its full stride. A runtime-sized
    /// array has none. The next member may begin inside them, but not inside `extent`.
    pub size: u32,
    /// Its bytes up to the last one that holds data.
    pub extent: u32,
}

impl Type {
    /// The struct at the end of any arrays and pointers.
    pub fn leads_to(&self) -> Option<StructId> {
        match self {
            Self::Struct(id) => Some(*id),
            Self::Array { element: inner, .. } | Self::Pointer(inner) => inner.leads_to(),
            _ => None,
        }
    }

    pub(crate) fn leads_to_mut(&mut self) -> Option<&mut StructId> {
        match self {
            Self::Struct(id) => Some(id),
            Self::Array { element: inner, .. } | Self::Pointer(inner) => inner.leads_to_mut(),
            _ => None,
        }
    }

    /// The type inside any arrays.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            _ => self,
        }
    }
}
