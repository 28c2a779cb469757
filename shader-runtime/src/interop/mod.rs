//! Conversions for math crates and serde, each behind its feature.

/// Converts both kinds of matrix with `$columns` columns and `$rows` rows from and to `$other`,
/// by way of an array of columns.
#[cfg(any(feature = "glam-034", feature = "mint-05", feature = "nalgebra-035"))]
macro_rules! convert {
    ([$($generics:tt)*] $other:ty: $scalar:ty, $columns:tt, $rows:tt, $from:expr, $to:expr) => {
        convert!(ColumnMajor [$($generics)*] $other: $scalar, $columns, $rows, $from, $to);
        convert!(RowMajor [$($generics)*] $other: $scalar, $columns, $rows, $from, $to);
    };
    (
        $matrix:ident [$($generics:tt)*]
        $other:ty: $scalar:ty, $columns:tt, $rows:tt, $from:expr, $to:expr
    ) => {
        impl<$($generics)* const S: usize, const L: usize> From<$other>
            for crate::$matrix<$scalar, $columns, $rows, S, L>
        {
            fn from(other: $other) -> Self {
                let columns: fn($other) -> [[$scalar; $rows]; $columns] = $from;
                Self::from_columns(columns(other))
            }
        }

        impl<$($generics)* const S: usize, const L: usize>
            From<crate::$matrix<$scalar, $columns, $rows, S, L>> for $other
        {
            fn from(matrix: crate::$matrix<$scalar, $columns, $rows, S, L>) -> Self {
                let other: fn([[$scalar; $rows]; $columns]) -> Self = $to;
                other(matrix.columns())
            }
        }
    };
}

#[cfg(feature = "glam-034")]
mod glam;
#[cfg(feature = "mint-05")]
mod mint;
#[cfg(feature = "nalgebra-035")]
mod nalgebra;
#[cfg(feature = "serde")]
pub(crate) mod serde;
