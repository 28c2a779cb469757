//! Converts between the forms of one struct: the same members, in other places.

use core::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};

/// Where the numbers of a value lie. The forms of one struct differ only in offsets and strides.
#[doc(hidden)]
pub enum Shape {
    /// A number or a vector, of this size.
    Bytes(usize),
    /// A count, a stride and an element. A matrix is an array of columns of numbers.
    Array(usize, usize, &'static Shape),
    /// The offset and shape of each member.
    Struct(&'static [(usize, Shape)]),
}

/// A struct with the members of several forms, and no layout that a shader could read.
///
/// # Safety
/// `SHAPE` covers only numbers of the struct, and none of its padding.
#[doc(hidden)]
pub unsafe trait Plain: Copy + Zeroable {
    const SHAPE: Shape;
}

/// Declares a [`Plain`] struct. Each member comes with the shape of its own type.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_struct {
    (
        $(#[doc = $doc:tt])*
        pub struct $name:ident { $(#[doc = $about:tt] $field:ident: $type:ty => $shape:expr,)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name { $(#[doc = $about] pub $field: $type,)* }

        // SAFETY: `Default` below compiles only if each field is `Zeroable`.
        unsafe impl $crate::bytemuck::Zeroable for $name {}

        // SAFETY: the offsets are the compiler's, and `shader-build` writes each member's shape from
        // the same description as its type.
        unsafe impl $crate::__private::Plain for $name {
            const SHAPE: $crate::__private::Shape =
                $crate::__private::Shape::Struct(&[$((::core::mem::offset_of!($name, $field), $shape),)*]);
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::bytemuck::Zeroable::zeroed(),)* }
            }
        }
    };
}

#[doc(hidden)]
pub fn convert<A: Pod, B: Pod>(value: &A, from: &Shape, to: &Shape) -> B {
    // SAFETY: all bytes of a `Pod` value are initialised, and any are valid.
    unsafe { rearranged(value, from, to) }
}

#[doc(hidden)]
pub fn from_plain<A: Plain, B: Pod>(value: &A, to: &Shape) -> B {
    // SAFETY: `A`'s own shape reads only numbers, and any bytes are a `B`.
    unsafe { rearranged(value, &A::SHAPE, to) }
}

#[doc(hidden)]
pub fn to_plain<A: Pod, B: Plain>(value: &A, from: &Shape) -> B {
    // SAFETY: all bytes of an `A` are initialised, and `B`'s own shape writes only numbers.
    unsafe { rearranged(value, from, &B::SHAPE) }
}

/// # Safety
/// `from` covers only initialised bytes of `A`, and `to` only bytes of `B` that may have any value.
unsafe fn rearranged<A, B: Zeroable>(value: &A, from: &Shape, to: &Shape) -> B {
    use core::{ptr, slice};
    let mut result = B::zeroed();
    // SAFETY: each slice is exactly its value, and `MaybeUninit` allows for padding.
    let (source, target) = unsafe {
        (
            slice::from_raw_parts(ptr::from_ref(value).cast(), size_of::<A>()),
            slice::from_raw_parts_mut(ptr::from_mut(&mut result).cast(), size_of::<B>()),
        )
    };
    copy(source, from, target, to);
    result
}

fn copy(source: &[MaybeUninit<u8>], from: &Shape, target: &mut [MaybeUninit<u8>], to: &Shape) {
    match (from, to) {
        (&Shape::Bytes(size), &Shape::Bytes(room)) => {
            target[..room].copy_from_slice(&source[..size])
        }
        (&Shape::Array(count, old_stride, from), &Shape::Array(_, new_stride, to)) => {
            for index in 0..count {
                copy(&source[index * old_stride..], from, &mut target[index * new_stride..], to);
            }
        }
        (Shape::Struct(old), Shape::Struct(new)) => {
            for ((old_offset, from), (new_offset, to)) in old.iter().zip(*new) {
                copy(&source[*old_offset..], from, &mut target[*new_offset..], to);
            }
        }
        _ => unreachable!("the forms of one struct have the same members"),
    }
}
