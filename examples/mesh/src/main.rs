//! Draws a chain of textured, lit rings: one mesh, instanced, from this program's own structs.
//!
//! `cargo run -p mesh -- [mesh.png]`

use std::f32::consts::{FRAC_PI_2, TAU};

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::vulkan::perspective, view::look_at_mat4};
use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use headless::{Gpu, Picture, Result, Target};
use shader_runtime::ash_038::{
    Buffer, CombinedImageSampler, PipelineLayout, ShaderModules, VertexInput,
};
use shader_runtime::{VertexLayout, vertex_layout};

mod shaders {
    shader_runtime::include_generated!();
}
use shaders::mesh_vert::{self, Scene};
use shaders::pipelines::mesh;

const SIZE: [u32; 2] = [800, 400];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    texture: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    rotation: Mat3,
    center: Vec3,
    tint: [u8; 4],
}

/// It does not compile if an input of the shader is left out, or cannot read its field.
const INPUT: VertexLayout = vertex_layout!(
    mesh_vert::SHADER,
    Vertex(Corner) { position, normal, uv: texture },
    Instance(Link) { rotation, center, tint as R8G8B8A8_UNORM },
);

fn main() -> Result {
    let path = std::env::args_os().nth(1).unwrap_or("mesh.png".into());
    let gpu = Gpu::new(mesh::STAGES)?;
    render(&gpu)?.save(path)?;
    gpu.finish()
}

fn render(gpu: &Gpu) -> Result<Picture> {
    let eye = vec3(-4.5, 2.2, 7.5);
    let view = look_at_mat4(eye, vec3(-0.6, -0.05, 0.0), Vec3::Y);
    let projection = perspective(0.5, SIZE[0] as f32 / SIZE[1] as f32, 2.0, 20.0);
    let scene = Scene::new(projection * view, eye, vec3(-0.5, 0.8, 0.5).normalize(), 80.0);
    let stripes = Picture::from_fn([64, 64], |x, y| [if (x + y) % 64 < 14 { 255 } else { 0 }; 4]);
    let resources = mesh::Set0 {
        scene: Buffer::new(gpu.buffer(&[scene])?.handle),
        pattern: CombinedImageSampler::new(
            gpu.texture(&stripes)?.view,
            gpu.sampler(vk::Filter::LINEAR)?,
        ),
    };

    let ((corners, indices), links) = (ring(), chain());
    let vertex_buffers = [gpu.buffer(&corners)?.handle, gpu.buffer(&links)?.handle];
    let index_buffer = gpu.buffer(&indices)?.handle;

    let (device, graphics) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    // SAFETY: the device was made for these shaders, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, mesh::LAYOUT)?;
        let modules = ShaderModules::new(device, mesh::STAGES)?;
        let pipeline = gpu.graphics_pipeline(&modules, &layout, &VertexInput::new(INPUT))?;
        let pool = layout.create_pool(device, 1)?;
        let set = layout.create_set(device, pool, &resources)?;

        let picture = Target::new(gpu, SIZE)?.draw([0.08, 0.09, 0.12, 1.0], |commands| {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            layout.bind(device, commands, graphics, set, &[])?;
            device.cmd_bind_vertex_buffers(commands, 0, &vertex_buffers, &[0, 0]);
            device.cmd_bind_index_buffer(commands, index_buffer, 0, vk::IndexType::UINT32);
            device.cmd_draw_indexed(commands, indices.len() as u32, links.len() as u32, 0, 0, 0);
            Ok(())
        });
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
        picture
    }
}

/// The corners and triangles of a torus.
fn ring() -> (Vec<Corner>, Vec<u32>) {
    const STEPS: u32 = 64;
    let (mut corners, mut indices) = (Vec::new(), Vec::new());
    for (i, j) in (0..=STEPS).flat_map(|i| (0..=STEPS).map(move |j| (i, j))) {
        let turns = vec2(i as f32, j as f32) / STEPS as f32;
        let (around, across) = (Vec2::from_angle(TAU * turns.x), Vec2::from_angle(TAU * turns.y));
        let normal = (around * across.x).extend(across.y);
        let position = around.extend(0.0) + 0.28 * normal;
        if i < STEPS && j < STEPS {
            let (here, next) = (corners.len() as u32, corners.len() as u32 + STEPS + 1);
            indices.extend([here, next, here + 1, here + 1, next, next + 1]);
        }
        corners.push(Corner { position, normal, texture: turns * vec2(9.0, 2.0) });
    }
    (corners, indices)
}

fn chain() -> Vec<Link> {
    let tints = [0xe8_4a_4a_ff_u32, 0xf5_9e_2a_ff, 0x3f_b9_6b_ff, 0x2f_8f_e8_ff, 0x9a_5c_e6_ff];
    let link = |(tint, index): (u32, i8)| Link {
        rotation: Mat3::from_rotation_x(0.35 + FRAC_PI_2 * f32::from(index)),
        center: Vec3::X * 1.42 * f32::from(index),
        tint: tint.to_be_bytes(),
    };
    tints.into_iter().zip(-2..).map(link).collect()
}
