//! Each type is serialised as the plain value that it stands for, so that no layout shows.

use core::fmt;
use core::marker::PhantomData;

use bytemuck::Pod;
use serde::de::{self, Deserialize, Deserializer, SeqAccess};
use serde::ser::{Serialize, SerializeTuple, Serializer};

use crate::memory::zeroed;
use crate::{ColumnMajor, DeviceAddress, F16, Padded, RowMajor, TrimmedArray};

/// Serialises `$type` as the `$plain` that `$to` gives, and makes it again with `$from`.
macro_rules! by_way_of {
    ([$($generics:tt)*] $type:ty => $plain:ty as $shape:ty, $to:expr, $from:expr) => {
        impl<$($generics)*> Serialize for $type
        where
            $shape: Write<$plain>,
        {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let to: fn(&Self) -> $plain = $to;
                <$shape>::write(&to(self), serializer)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $type
        where
            $shape: Read<'de, $plain>,
        {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$shape as Read<$plain>>::read(deserializer).map($from)
            }
        }
    };
}

by_way_of!([] F16 => f32 as Whole, |half| half.to_f32(), Self::from_f32);
by_way_of!([T] DeviceAddress<T> => u64 as Whole, |address| address.get(), Self::new);
by_way_of!([T: Pod, const PAD: usize] Padded<T, PAD> => T as Whole, |it| it.get(), Self::new);
by_way_of!(
    [T: Pod, const C: usize, const R: usize, const STRIDE: usize, const LEN: usize]
    ColumnMajor<T, C, R, STRIDE, LEN> => [[T; R]; C] as Each<Each<Whole>>,
    Self::columns, Self::from_columns
);
by_way_of!(
    [T: Pod, const C: usize, const R: usize, const STRIDE: usize, const LEN: usize]
    RowMajor<T, C, R, STRIDE, LEN> => [[T; R]; C] as Each<Each<Whole>>,
    Self::columns, Self::from_columns
);

impl<T: Pod + Serialize, const PAD: usize, const LAST: usize> Serialize
    for TrimmedArray<T, PAD, LAST>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_tuple(Self::LEN, self.iter(), serializer)
    }
}

impl<'de, T: Pod + Deserialize<'de>, const PAD: usize, const LAST: usize> Deserialize<'de>
    for TrimmedArray<T, PAD, LAST>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_tuple(Self::LEN, Self::set, deserializer)
    }
}

/// A value that serde handles itself.
#[doc(hidden)]
pub struct Whole;

/// An array of any length, whose elements are handled as `Shape` says. serde stops at 32.
#[doc(hidden)]
pub struct Each<Shape>(PhantomData<Shape>);

pub trait Write<T> {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>;
}

pub trait Read<'de, T> {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>;
}

impl<T: Serialize> Write<T> for Whole {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Read<'de, T> for Whole {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

impl<Shape: Write<T>, T, const N: usize> Write<[T; N]> for Each<Shape> {
    fn write<S: Serializer>(array: &[T; N], serializer: S) -> Result<S::Ok, S::Error> {
        write_tuple(
            N,
            array.iter().map(|element| Shaped(element, PhantomData::<Shape>)),
            serializer,
        )
    }
}

impl<'de, Shape: Read<'de, T>, T: Pod, const N: usize> Read<'de, [T; N]> for Each<Shape> {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<[T; N], D::Error> {
        let set = |array: &mut [T; N], index, element: Shaped<T, Shape>| array[index] = element.0;
        read_tuple(N, set, deserializer)
    }
}

/// What `#[serde(with = "..")]` calls.
#[doc(hidden)]
impl<Shape> Each<Shape> {
    pub fn serialize<T, S: Serializer>(array: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        Self: Write<T>,
    {
        Self::write(array, serializer)
    }

    pub fn deserialize<'de, T, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
    where
        Self: Read<'de, T>,
    {
        Self::read(deserializer)
    }
}

struct Shaped<T, Shape>(T, PhantomData<Shape>);

impl<T, Shape: Write<T>> Serialize for Shaped<&T, Shape> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Shape::write(self.0, serializer)
    }
}

impl<'de, T, Shape: Read<'de, T>> Deserialize<'de> for Shaped<T, Shape> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Shape::read(deserializer).map(|value| Self(value, PhantomData))
    }
}

fn write_tuple<S: Serializer>(
    len: usize,
    elements: impl Iterator<Item: Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(len)?;
    for element in elements {
        tuple.serialize_element(&element)?;
    }
    tuple.end()
}

fn read_tuple<'de, A: Pod, T: Deserialize<'de>, D: Deserializer<'de>>(
    len: usize,
    set: fn(&mut A, usize, T),
    deserializer: D,
) -> Result<A, D::Error> {
    struct Elements<A, T>(usize, fn(&mut A, usize, T));

    impl<'de, A: Pod, T: Deserialize<'de>> de::Visitor<'de> for Elements<A, T> {
        type Value = A;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "an array of {} elements", self.0)
        }

        fn visit_seq<S: SeqAccess<'de>>(self, mut elements: S) -> Result<A, S::Error> {
            let mut array = zeroed();
            for index in 0..self.0 {
                let short = || de::Error::invalid_length(index, &self);
                (self.1)(&mut array, index, elements.next_element()?.ok_or_else(short)?);
            }
            Ok(array)
        }
    }

    deserializer.deserialize_tuple(len, Elements(len, set))
}
