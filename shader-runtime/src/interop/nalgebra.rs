//! nalgebra's matrices, vectors and points of fixed size.

use bytemuck::Pod;
use nalgebra::{ArrayStorage, Point, SMatrix};

use crate::{Scalar, VertexData};

convert!(
    [T: Pod + nalgebra::Scalar, const C: usize, const R: usize,] SMatrix<T, R, C>: T, C, R,
    |matrix| matrix.data.0,
    |columns| Self::from_array_storage(ArrayStorage(columns))
);

impl<T: VertexData, const R: usize, const C: usize> VertexData for SMatrix<T, R, C> {
    const SCALAR: Scalar = T::SCALAR;
}

impl<T: VertexData + nalgebra::Scalar, const N: usize> VertexData for Point<T, N> {
    const SCALAR: Scalar = T::SCALAR;
}
