//! The Rust values that a block's members take.

use shader_runtime::{F16, Scalar, bytemuck};

/// A number or a `bool`, an array of them for a vector, or an array of columns for a matrix.
pub trait Value: sealed::Numbers {}

impl<T: sealed::Numbers> Value for T {}

mod sealed {
    use super::Scalar;

    pub trait Number: Copy {
        const SCALAR: Scalar;
        const SIZE: usize;
        fn put(self, target: &mut [u8]);
    }

    pub trait Numbers {
        /// With the columns and the rows.
        const SHAPE: (Scalar, u32, u32);
        const SCALAR_SIZE: usize;
        fn store(&self, column: usize, row: usize, target: &mut [u8]);
    }
}

use sealed::{Number, Numbers};

macro_rules! numbers {
    ($($type:ident $scalar:ident,)*) => {
        $(impl Number for $type {
            const SCALAR: Scalar = Scalar::$scalar;
            const SIZE: usize = size_of::<Self>();

            fn put(self, target: &mut [u8]) {
                target.copy_from_slice(bytemuck::bytes_of(&self));
            }
        })*
    };
}

numbers! { i8 I8, u8 U8, i16 I16, u16 U16, i32 I32, u32 U32, i64 I64, u64 U64, F16 F16, f32 F32, f64 F64, }

impl Number for bool {
    const SCALAR: Scalar = Scalar::U32;
    const SIZE: usize = size_of::<u32>();

    fn put(self, target: &mut [u8]) {
        u32::from(self).put(target);
    }
}

impl<N: Number> Numbers for N {
    const SHAPE: (Scalar, u32, u32) = (N::SCALAR, 1, 1);
    const SCALAR_SIZE: usize = N::SIZE;

    fn store(&self, _: usize, _: usize, target: &mut [u8]) {
        self.put(target);
    }
}

impl<N: Number, const ROWS: usize> Numbers for [N; ROWS] {
    const SHAPE: (Scalar, u32, u32) = (N::SCALAR, 1, ROWS as u32);
    const SCALAR_SIZE: usize = N::SIZE;

    fn store(&self, _: usize, row: usize, target: &mut [u8]) {
        self[row].put(target);
    }
}

impl<N: Number, const ROWS: usize, const COLUMNS: usize> Numbers for [[N; ROWS]; COLUMNS] {
    const SHAPE: (Scalar, u32, u32) = (N::SCALAR, COLUMNS as u32, ROWS as u32);
    const SCALAR_SIZE: usize = N::SIZE;

    fn store(&self, column: usize, row: usize, target: &mut [u8]) {
        self[column][row].put(target);
    }
}
