//! mint's matrices. Its vectors convert from and to plain arrays by themselves.

use bytemuck::Pod;

use crate::{Scalar, VertexData};

macro_rules! vertex_data {
    ($($name:ident)*) => {
        $(impl<T: VertexData> VertexData for mint::$name<T> {
            const SCALAR: Scalar = T::SCALAR;
        })*
    };
}

macro_rules! convert_all {
    ($($by_columns:ident $by_rows:ident: $columns:tt, $rows:tt;)*) => {
        $(
            convert!([T: Pod,] mint::$by_columns<T>: T, $columns, $rows, Into::into, Into::into);
            convert!(
                [T: Pod,] mint::$by_rows<T>: T, $columns, $rows,
                |matrix| mint::$by_columns::from(matrix).into(),
                |columns| mint::$by_columns::from(columns).into()
            );
            vertex_data!($by_columns);
        )*
    };
}

// mint names a matrix by its rows first.
convert_all! {
    ColumnMatrix2 RowMatrix2: 2, 2;
    ColumnMatrix2x3 RowMatrix2x3: 3, 2;
    ColumnMatrix2x4 RowMatrix2x4: 4, 2;
    ColumnMatrix3x2 RowMatrix3x2: 2, 3;
    ColumnMatrix3 RowMatrix3: 3, 3;
    ColumnMatrix3x4 RowMatrix3x4: 4, 3;
    ColumnMatrix4x2 RowMatrix4x2: 2, 4;
    ColumnMatrix4x3 RowMatrix4x3: 3, 4;
    ColumnMatrix4 RowMatrix4: 4, 4;
}

vertex_data!(Vector2 Vector3 Vector4 Point2 Point3);
