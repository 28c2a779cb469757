//! glam's matrices, affine transforms and vectors.

use crate::{Scalar, VertexData};

macro_rules! convert_all {
    ($($name:ident: $scalar:ty, $columns:tt, $rows:tt;)*) => {
        $(convert!(
            [] glam::$name: $scalar, $columns, $rows,
            |matrix| matrix.to_cols_array_2d(),
            |columns| Self::from_cols_array_2d(&columns)
        );)*
    };
}

convert_all! {
    Mat2: f32, 2, 2;
    Mat3: f32, 3, 3;
    Mat3A: f32, 3, 3;
    Mat4: f32, 4, 4;
    Affine2: f32, 3, 2;
    Affine3: f32, 4, 3;
    Affine3A: f32, 4, 3;
    DMat2: f64, 2, 2;
    DMat3: f64, 3, 3;
    DMat4: f64, 4, 4;
    DAffine2: f64, 3, 2;
    DAffine3: f64, 4, 3;
}

macro_rules! vertex_data {
    ($scalar:ident: $($name:ident)*) => {
        $(impl VertexData for glam::$name {
            const SCALAR: Scalar = Scalar::$scalar;
        })*
    };
}

vertex_data!(F32: Vec2 Vec3 Vec4 Quat Mat2 Mat3 Mat4);
vertex_data!(F64: DVec2 DVec3 DVec4 DMat2 DMat3 DMat4);
vertex_data!(I32: IVec2 IVec3 IVec4);
vertex_data!(U32: UVec2 UVec3 UVec4);
