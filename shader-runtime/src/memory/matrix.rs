//! Matrices that are not plain arrays of columns in memory.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::zeroed;

macro_rules! matrix {
    ($(#[$doc:meta])* $name:ident, |$column:ident, $row:ident| $index:expr) => {
        $(#[$doc])*
        ///
        /// It has `C` columns and `R` rows of `T`. In memory its vectors are `STRIDE` elements
        /// apart, and it takes `LEN` elements, which may leave out the last vector's padding.
        ///
        /// Whatever the order in memory, every conversion keeps each element in its row and
        /// column, and `From` takes and gives an array of *columns*.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name<T, const C: usize, const R: usize, const STRIDE: usize, const LEN: usize>(
            [T; LEN],
        );

        // SAFETY: it is an array of `T`.
        unsafe impl<T: Pod, const C: usize, const R: usize, const S: usize, const L: usize> Zeroable
            for $name<T, C, R, S, L>
        {
        }
        // SAFETY: it is an array of `T`.
        unsafe impl<T: Pod, const C: usize, const R: usize, const S: usize, const L: usize> Pod
            for $name<T, C, R, S, L>
        {
        }

        impl<T: Pod, const C: usize, const R: usize, const STRIDE: usize, const LEN: usize>
            $name<T, C, R, STRIDE, LEN>
        {
            const fn index($column: usize, $row: usize) -> usize {
                $index
            }

            /// The matrix with these columns.
            pub const fn from_columns(columns: [[T; R]; C]) -> Self {
                let (mut matrix, mut at) = (zeroed::<Self>(), 0);
                while at < C * R {
                    matrix.0[Self::index(at / R, at % R)] = columns[at / R][at % R];
                    at += 1;
                }
                matrix
            }

            /// The matrix with these rows.
            pub const fn from_rows(rows: [[T; C]; R]) -> Self {
                Self::from_columns(transpose(rows))
            }

            /// Its columns.
            pub const fn columns(&self) -> [[T; R]; C] {
                let (mut columns, mut at) = (zeroed::<[[T; R]; C]>(), 0);
                while at < C * R {
                    columns[at / R][at % R] = self.0[Self::index(at / R, at % R)];
                    at += 1;
                }
                columns
            }

            /// Its rows.
            pub const fn rows(&self) -> [[T; C]; R] {
                transpose(self.columns())
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize, const L: usize>
            From<[[T; R]; C]> for $name<T, C, R, S, L>
        {
            fn from(columns: [[T; R]; C]) -> Self {
                Self::from_columns(columns)
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize, const L: usize>
            From<$name<T, C, R, S, L>> for [[T; R]; C]
        {
            fn from(matrix: $name<T, C, R, S, L>) -> Self {
                matrix.columns()
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize, const L: usize> Default
            for $name<T, C, R, S, L>
        {
            fn default() -> Self {
                zeroed()
            }
        }

        impl<T: Pod + PartialEq, const C: usize, const R: usize, const S: usize, const L: usize>
            PartialEq for $name<T, C, R, S, L>
        {
            fn eq(&self, other: &Self) -> bool {
                self.columns() == other.columns()
            }
        }

        impl<T: Pod + fmt::Debug, const C: usize, const R: usize, const S: usize, const L: usize>
            fmt::Debug for $name<T, C, R, S, L>
        {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("columns", &self.columns()).finish()
            }
        }
    };
}

matrix! {
    /// A matrix whose columns are padded, like a `mat3` under std140 or std430.
    ///
    /// ```
    /// let spin = shader_runtime::ColumnMajor::<f32, 2, 2, 4, 8>::from([[1.0, 2.0], [3.0, 4.0]]);
    /// let memory: [f32; 8] = shader_runtime::bytemuck::cast(spin);
    /// assert_eq!(memory, [1.0, 2.0, 0.0, 0.0, 3.0, 4.0, 0.0, 0.0]);
    /// ```
    ColumnMajor, |column, row| column * STRIDE + row
}

matrix! {
    /// A `row_major` matrix.
    ///
    /// ```
    /// let spin = shader_runtime::RowMajor::<f32, 2, 2, 2, 4>::from([[1.0, 2.0], [3.0, 4.0]]);
    /// let memory: [f32; 4] = shader_runtime::bytemuck::cast(spin);
    /// assert_eq!(memory, [1.0, 3.0, 2.0, 4.0]);
    /// ```
    RowMajor, |column, row| row * STRIDE + column
}

const fn transpose<T: Pod, const M: usize, const N: usize>(from: [[T; M]; N]) -> [[T; N]; M] {
    let (mut to, mut at) = (zeroed::<[[T; N]; M]>(), 0);
    while at < M * N {
        to[at / N][at % N] = from[at % N][at / N];
        at += 1;
    }
    to
}
