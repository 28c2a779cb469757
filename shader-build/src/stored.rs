//! Values as bytes, for cache entries and recipes. Only the source that wrote them reads them.
//!
//! serde's derives would do, but every user would wait for them and their output to compile. The
//! methods are `#[inline]` so that rustc generates code only for those in use.

use std::collections::BTreeMap;

pub(crate) use shader_worker::wire::{Reader, Writer};

pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Writer);

    /// `None` for damaged input.
    fn read(fields: &mut Reader) -> Option<Self>;
}

pub(crate) fn to_bytes(value: &impl Stored) -> Vec<u8> {
    let mut out = Writer::default();
    value.write(&mut out);
    out.0
}

pub(crate) fn from_bytes<T: Stored>(bytes: &[u8]) -> Option<T> {
    let mut fields = Reader(bytes);
    T::read(&mut fields).filter(|_| fields.0.is_empty())
}

/// Implements [`Stored`] for structs. It does not compile unless every field is listed; those after
/// `skip` are read as their default.
macro_rules! stored_structs {
    ($($name:ty { $($field:tt),* $(; skip $skipped:ident)? })*) => {$(
        impl $crate::stored::Stored for $name {
            #[inline]
            fn write(&self, out: &mut $crate::stored::Writer) {
                $($crate::stored::Stored::write(&self.$field, out);)*
            }

            #[inline]
            fn read(fields: &mut $crate::stored::Reader) -> Option<Self> {
                Some(Self {
                    $($field: $crate::stored::Stored::read(fields)?,)*
                    $($skipped: Default::default(),)?
                })
            }
        }
    )*};
}
pub(crate) use stored_structs;

/// Implements [`Stored`] for enums, given a pattern for each variant.
macro_rules! stored_enums {
    ($($name:ty {
        $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(const _: () = {
        #[allow(clippy::enum_variant_names, reason = "they are those of the stored enum")]
        enum Tag { $($variant),* }

        impl $crate::stored::Stored for $name {
            #[inline]
            fn write(&self, out: &mut $crate::stored::Writer) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        out.number(Tag::$variant as u32);
                        $($($crate::stored::Stored::write($item, out);)*)?
                        $($($crate::stored::Stored::write($field, out);)*)?
                    }
                )*}
            }

            #[inline]
            fn read(fields: &mut $crate::stored::Reader) -> Option<Self> {
                let tag = fields.number()?;
                $(if tag == Tag::$variant as u32 {
                    $($(let $item = $crate::stored::Stored::read(fields)?;)*)?
                    $($(let $field = $crate::stored::Stored::read(fields)?;)*)?
                    return Some(Self::$variant $(($($item),*))? $({ $($field),* })?);
                })*
                None
            }
        }
    };)*};
}
pub(crate) use stored_enums;

/// Implements [`Stored`] for a type, from an expression that writes it and one that reads it.
macro_rules! stored_as {
    ($name:ty, |$value:ident, $out:ident| $write:expr, |$fields:ident| $read:expr) => {
        impl Stored for $name {
            #[inline]
            fn write(&self, $out: &mut Writer) {
                let $value = self;
                $write;
            }

            #[inline]
            fn read($fields: &mut Reader) -> Option<Self> {
                $read
            }
        }
    };
}

stored_as!(bool, |flag, out| out.flag(*flag), |fields| fields.flag());
stored_as!(u8, |byte, out| out.number((*byte).into()), |fields| fields.number()?.try_into().ok());
stored_as!(u32, |number, out| out.number(*number), |fields| fields.number());
// Only indices have this type, and the limits on input keep those small.
stored_as!(usize, |index, out| out.number(*index as u32), |fields| Some(fields.number()? as usize));
stored_as!(u64, |wide, out| out.bytes(wide.to_le_bytes()), |fields| {
    Some(u64::from_le_bytes(fields.bytes()?.try_into().ok()?))
});
stored_as!(i64, |wide, out| wide.cast_unsigned().write(out), |fields| {
    Some(u64::read(fields)?.cast_signed())
});
stored_as!(String, |text, out| out.bytes(text), |fields| fields.text());

impl<T: Stored> Stored for Box<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        Some(Box::new(T::read(fields)?))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.flag(self.is_some());
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        Some(if fields.flag()? { Some(T::read(fields)?) } else { None })
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.number(self.len() as u32);
        for item in self {
            item.write(out);
        }
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        fields.list(T::read)
    }
}

impl<T: Stored> Stored for [T; 3] {
    fn write(&self, out: &mut Writer) {
        for item in self {
            item.write(out);
        }
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        Some([T::read(fields)?, T::read(fields)?, T::read(fields)?])
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        Some((A::read(fields)?, B::read(fields)?))
    }
}

impl<T: Stored> Stored for BTreeMap<String, T> {
    fn write(&self, out: &mut Writer) {
        out.number(self.len() as u32);
        for (key, value) in self {
            value.write(out.bytes(key));
        }
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        let mut map = Self::new();
        for _ in 0..fields.number()? {
            map.insert(fields.text()?, T::read(fields)?);
        }
        Some(map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    enum Shape {
        Dot,
        Pair(i64, u64),
        Named { name: String, inner: Option<Box<Shape>> },
    }

    #[derive(Debug, PartialEq)]
    struct Drawing {
        shapes: [Shape; 3],
        layers: BTreeMap<String, Vec<(u8, bool)>>,
        scratch: u32,
    }

    stored_enums! { Shape { Dot, Pair(a, b), Named { name, inner } } }
    stored_structs! { Drawing { shapes, layers; skip scratch } }

    #[test]
    fn a_value_comes_back_whole_and_a_cut_or_longer_one_not_at_all() {
        let named = Shape::Named { name: "é".into(), inner: Some(Box::new(Shape::Dot)) };
        let drawing = Drawing {
            shapes: [Shape::Dot, Shape::Pair(i64::MIN, u64::MAX), named],
            layers: [("top".into(), vec![(255, true), (0, false)])].into(),
            scratch: 7,
        };
        let bytes = to_bytes(&drawing);
        assert_eq!(from_bytes(&bytes), Some(Drawing { scratch: 0, ..drawing }));
        for length in 0..bytes.len() {
            assert_eq!(from_bytes::<Drawing>(&bytes[..length]), None);
        }
        assert_eq!(from_bytes::<Drawing>(&[&bytes[..], &[0]].concat()), None);
    }
}
