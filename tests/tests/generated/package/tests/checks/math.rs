//! One block as arrays, as glam's types and as nalgebra's.

use generated_cases::shaders::math::{arrays_comp, glam_comp, nalgebra_comp};
use shader_runtime::{Padded, RuntimeArray, Unaligned};

use crate::{floats, same};

fn columns<const R: usize, const C: usize>() -> [[f32; R]; C] {
    std::array::from_fn(|column| std::array::from_fn(|row| (10 * row + column + 1) as f32))
}

/// The memory of a `Frame` whose matrices are [`columns`].
fn expected() -> Vec<f32> {
    let view = [1, 11, 21, 31, 2, 12, 22, 32, 3, 13, 23, 33, 4, 14, 24, 34];
    let normal = [1, 11, 21, 0, 2, 12, 22, 0, 3, 13, 23, 0];
    let bone = [1, 2, 3, 4, 11, 12, 13, 14, 21, 22, 23, 24];
    let rest = [5, 5, 5, 0, 0, 0, 0, 0, 6, 6, 6, 0, 6, 6, 6, 0];
    [&view[..], &normal, &bone, &rest].concat().into_iter().map(|value| value as f32).collect()
}

#[test]
fn arrays_and_mint() {
    let by_rows = mint::RowMatrix3::from(mint::ColumnMatrix3::from(columns()));
    let frame = arrays_comp::Frame::new(
        mint::ColumnMatrix4::from(columns()).into(),
        by_rows.into(),
        mint::ColumnMatrix3x4::from(columns::<3, 4>()).into(),
        mint::Vector3 { x: 5.0, y: 5.0, z: 5.0 }.into(),
        [0; 2],
        Padded::array([[6.0; 3]; 2]),
    );
    assert_eq!(floats(&frame), expected());
    assert_eq!(mint::RowMatrix3::from(frame.normal), by_rows);
    assert_eq!(mint::RowMatrix3x4::from(frame.bone).y, [11.0, 12.0, 13.0, 14.0].into());
}

#[test]
fn glam() {
    use glam::{Affine3A, Mat3, Mat4, UVec2, Vec3};
    let (normal, bone) =
        (Mat3::from_cols_array_2d(&columns()), Affine3A::from_cols_array_2d(&columns()));
    let (view, tints) = (Mat4::from_cols_array_2d(&columns()), [Vec3::splat(6.0).into(); 2]);
    let frame = glam_comp::Frame::new(
        view,
        normal.into(),
        bone.into(),
        Vec3::splat(5.0),
        UVec2::ZERO,
        tints,
    );
    assert_eq!(floats(&frame), expected());
    assert_eq!((Mat3::from(frame.normal), Affine3A::from(frame.bone)), (normal, bone));
}

#[test]
fn glam_gives_way_where_its_alignment_does_not_fit() {
    use glam_comp::{Odd, Point, Push};
    layout!(Push, 68, model: 0, fade: 64);
    assert_eq!(Push::new(glam::Mat4::IDENTITY.into(), 1.0).model.get(), glam::Mat4::IDENTITY);
    layout!(Odd, 20, lead: 0, point: 4);
    assert_eq!(floats(&Odd::new(1.0, Point::new(glam::Vec4::W).into())), [1.0, 0.0, 0.0, 0.0, 1.0]);
    assert!(same::<<Odd as RuntimeArray>::Element, Unaligned<glam::Vec4>>());
}

#[test]
fn nalgebra() {
    use nalgebra::{Matrix3, Matrix3x4, Matrix4, Vector2, Vector3};
    let element = |row, column| (10 * row + column + 1) as f32;
    let frame = nalgebra_comp::Frame::new(
        Matrix4::from_fn(element),
        Matrix3::from_fn(element).into(),
        Matrix3x4::from_fn(element).into(),
        Vector3::repeat(5.0),
        Vector2::zeros(),
        [Vector3::repeat(6.0).into(); 2],
    );
    assert_eq!(floats(&frame), expected());
    assert_eq!(Matrix3x4::from(frame.bone), Matrix3x4::from_fn(element));
    assert_eq!(nalgebra_comp::Push::default().model, Matrix4::zeros());
}
