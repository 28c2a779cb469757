//! The names under which generated structs have their plain vectors and matrices.
//!
//! They are nothing but arrays. rustc evaluates every array length that is written out as a
//! constant of its own, and over hundreds of structs that adds up.

/// 2 components.
pub type Vec2<T = f32> = [T; 2];
/// 3 components.
pub type Vec3<T = f32> = [T; 3];
/// 4 components.
pub type Vec4<T = f32> = [T; 4];
/// 2 columns of 2 components.
pub type Mat2<T = f32> = [[T; 2]; 2];
/// 2 columns of 3 components.
pub type Mat2x3<T = f32> = [[T; 3]; 2];
/// 2 columns of 4 components.
pub type Mat2x4<T = f32> = [[T; 4]; 2];
/// 3 columns of 2 components.
pub type Mat3x2<T = f32> = [[T; 2]; 3];
/// 3 columns of 3 components.
pub type Mat3<T = f32> = [[T; 3]; 3];
/// 3 columns of 4 components.
pub type Mat3x4<T = f32> = [[T; 4]; 3];
/// 4 columns of 2 components.
pub type Mat4x2<T = f32> = [[T; 2]; 4];
/// 4 columns of 3 components.
pub type Mat4x3<T = f32> = [[T; 3]; 4];
/// 4 columns of 4 components.
pub type Mat4<T = f32> = [[T; 4]; 4];
