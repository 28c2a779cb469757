//! The layout of a block, and writing its members by name.

use std::fmt;

use shader_runtime::Scalar;

use super::Value;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Struct {
    pub name: String,
    pub size: u32,
    pub members: Vec<Member>,
}

/// The layout of a buffer, of push constants, or of a struct in one.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    structs: &'a [Struct],
    own: &'a Struct,
}

/// One member of a [`Block`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// In bytes from the start of its struct.
    pub offset: u32,
    /// The arrays that it is, with the outermost first.
    pub arrays: Vec<Array>,
    /// Its type inside those.
    pub ty: MemberType,
}

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Array {
    /// `None` if it is runtime-sized. One that a constant specializes has its default.
    pub length: Option<u32>,
    /// The distance between its elements.
    pub stride: u32,
}

/// What a member holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum MemberType {
    /// A scalar, a vector, which is one column, or a matrix. A `bool` is a [`Scalar::U32`].
    #[non_exhaustive]
    Numbers {
        /// The type of each.
        #[cfg_attr(feature = "wire", serde(with = "crate::names"))]
        scalar: Scalar,
        /// As the source has them, in HLSL too.
        columns: u32,
        /// Likewise.
        rows: u32,
        /// The distance from one column to the next.
        column_stride: u32,
        /// The distance from one row to the next.
        row_stride: u32,
    },
    /// A struct, which [`Block::nested`] gives.
    #[non_exhaustive]
    Struct {
        #[doc(hidden)]
        index: usize,
    },
    /// A device address, which is written as a `u64`.
    Address,
}

/// Why a member could not be written. No byte was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriteError(String);

impl<'a> Block<'a> {
    pub(super) fn at(structs: &'a [Struct], index: usize) -> Option<Self> {
        Some(Self { structs, own: structs.get(index)? })
    }

    /// The name of its type.
    pub fn name(&self) -> &'a str {
        &self.own.name
    }

    /// The bytes up to the end of its last member, without the elements of a runtime-sized array.
    pub fn size(&self) -> usize {
        self.own.size as usize
    }

    /// Its members, in the order of the source.
    pub fn members(&self) -> &'a [Member] {
        &self.own.members
    }

    /// The struct that one of its members holds.
    pub fn nested(&self, member: &Member) -> Option<Self> {
        match member.ty {
            MemberType::Struct { index } => Self::at(self.structs, index),
            _ => None,
        }
    }

    /// Writes `value` to the member at `path`, like `lights[2].color`, in the block's `bytes`.
    ///
    /// # Errors
    /// If there is no such member or element, it has another type, or `bytes` end before it does.
    pub fn write<V: Value>(
        &self,
        bytes: &mut [u8],
        path: &str,
        value: V,
    ) -> Result<(), WriteError> {
        let error =
            |cause| WriteError(format!("cannot write `{path}` of {}: {cause}", self.name()));
        let (start, ty) = self.find(path).map_err(error)?;
        let (shape, column_stride, row_stride) = match ty {
            MemberType::Numbers { scalar, columns, rows, column_stride, row_stride } => {
                ((scalar, columns, rows), u64::from(column_stride), u64::from(row_stride))
            }
            MemberType::Address => ((Scalar::U64, 1, 1), 0, 0),
            MemberType::Struct { .. } => return Err(error("it is a struct: name a member".into())),
        };
        if shape != V::SHAPE {
            let (taken, given) = (describe(shape), describe(V::SHAPE));
            return Err(error(format!("it takes `{taken}`, and was given `{given}`")));
        }
        let place = |column: u32, row: u32| {
            start.saturating_add(u64::from(column) * column_stride + u64::from(row) * row_stride)
        };
        let end = place(shape.1 - 1, shape.2 - 1).saturating_add(V::SCALAR_SIZE as u64);
        if end > bytes.len() as u64 {
            return Err(error(format!(
                "it ends at byte {end}, and was given {} bytes",
                bytes.len()
            )));
        }
        for (column, row) in (0..shape.1).flat_map(|it| (0..shape.2).map(move |row| (it, row))) {
            let target = &mut bytes[place(column, row) as usize..][..V::SCALAR_SIZE];
            value.store(column as usize, row as usize, target);
        }
        Ok(())
    }

    /// The offset and the type at `path`.
    fn find(&self, path: &str) -> Result<(u64, MemberType), String> {
        let (mut owner, mut offset, mut ty) = (Some(*self), 0_u64, MemberType::Address);
        for step in path.split('.') {
            let mut parts = step.split('[');
            let name = parts.next().unwrap_or_default();
            let block = owner.ok_or_else(|| {
                format!("what comes before `{name}` is no struct, and is written whole")
            })?;
            let member = block.members().iter().find(|it| it.name == name).ok_or_else(|| {
                let names = Vec::from_iter(block.members().iter().map(|it| &*it.name)).join(", ");
                format!("{} has no member `{name}`, only {names}", block.name())
            })?;
            let indices: Option<Vec<u32>> =
                parts.map(|it| it.strip_suffix(']')?.parse().ok()).collect();
            let indices =
                indices.ok_or_else(|| format!("`{step}` has an index that is no number"))?;
            if indices.len() != member.arrays.len() {
                return Err(match member.arrays.len() {
                    0 => format!("`{name}` is no array, and is written whole"),
                    count => format!("write `{name}{}`", "[index]".repeat(count)),
                });
            }
            for (index, array) in indices.into_iter().zip(&member.arrays) {
                if let Some(length) = array.length.filter(|length| index >= *length) {
                    return Err(format!("`{name}` has a length of {length}"));
                }
                offset = offset.saturating_add(u64::from(index) * u64::from(array.stride));
            }
            offset = offset.saturating_add(member.offset.into());
            (owner, ty) = (block.nested(member), member.ty);
        }
        Ok((offset, ty))
    }
}

/// The Rust type for some columns and rows.
fn describe((scalar, columns, rows): (Scalar, u32, u32)) -> String {
    let scalar = format!("{scalar:?}").to_lowercase();
    match (columns, rows) {
        (1, 1) => scalar,
        (1, _) => format!("[{scalar}; {rows}]"),
        _ => format!("[[{scalar}; {rows}]; {columns}]"),
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.own.fmt(f)
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WriteError {}
