//! What there is to draw: boxes, their textures, and the views of the camera and the sun.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::vulkan::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Vec3, vec3};
use headless::Picture;

use crate::shaders::common::frame::{Object, Views};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
}

pub fn views([width, height]: [u32; 2]) -> Views {
    let to_sun = vec3(-0.6, 0.65, -0.25).normalize();
    let camera = perspective(0.5, width as f32 / height as f32, 2.0, 40.0)
        * look_at_mat4(vec3(4.5, 7.0, 10.0), vec3(0.3, 0.0, 0.0), Vec3::Y);
    let sun = orthographic(-14.0, 14.0, -12.0, 12.0, 1.0, 60.0)
        * look_at_mat4(30.0 * to_sun, Vec3::ZERO, Vec3::Y);
    Views::new(camera, sun, to_sun)
}

/// Checks for the floor, and then stripes, a lattice with holes, and dots.
pub fn textures() -> [Picture; 4] {
    let grey = |is_light| if is_light { [255; 4] } else { [185, 185, 185, 255] };
    let is_in_circle =
        |x: u32, y: u32| (x % 32).abs_diff(16).pow(2) + (y % 32).abs_diff(16).pow(2) < 110;
    [
        Picture::from_fn([64, 64], |x, y| grey((x < 32) == (y < 32))),
        Picture::from_fn([64, 64], |x, y| grey((x + y) % 32 < 16)),
        Picture::from_fn([64, 64], |x, y| {
            [255, 255, 255, if is_in_circle(x, y) { 0 } else { 255 }]
        }),
        Picture::from_fn([64, 64], |x, y| grey(!is_in_circle(x, y))),
    ]
}

/// A floor, and 15 by 15 boxes, most of which are out of sight.
pub fn objects() -> Vec<Object> {
    let floor = Object::new(vec3(0.0, -0.1, 0.0), 0, vec3(30.0, 0.1, 30.0), Vec3::splat(0.55));
    let tints = [vec3(0.85, 0.1, 0.08), vec3(0.95, 0.55, 0.05), vec3(0.05, 0.35, 0.85)];
    let place = |(x, z): (i8, i8)| {
        let kind = (x - z).rem_euclid(3) as usize;
        let half_size = vec3(0.5, [0.5, 1.0, 0.75][kind], 0.5);
        let center = vec3(3.5 * f32::from(x), half_size.y + 0.001, 3.5 * f32::from(z));
        Object::new(center, 1 + kind as u32, half_size, tints[kind])
    };
    let grid = (-7..=7).flat_map(|x| (-7..=7).map(move |z| (x, z)));
    grid.map(place).chain([floor]).collect()
}

/// The corners and triangles of a cube from -1 to 1.
pub fn cube() -> (Vec<Corner>, Vec<u32>) {
    let (mut corners, mut indices) = (Vec::new(), Vec::new());
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = vec3(normal.y, normal.z, normal.x);
        let up = normal.cross(across);
        indices.extend([0, 1, 2, 0, 2, 3].map(|index| corners.len() as u32 + index));
        let offsets = [-across - up, across - up, across + up, up - across];
        corners.extend(offsets.map(|offset| Corner { position: normal + offset, normal }));
    }
    (corners, indices)
}
