//! glam's matrices and affine transforms.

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
