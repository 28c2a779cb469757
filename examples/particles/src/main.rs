//! Winds up a galaxy in compute shaders, which reach its stars through buffer references.
//!
//! `cargo run -p particles -- [particles.png]`

use std::f32::consts::{PI, TAU};

use ash::vk;
use headless::{Gpu, Picture, Result};
use shader_runtime::ash_038::{PipelineLayout, ShaderModules, StorageImage};
use shader_runtime::{RuntimeArray, Stage};

mod shaders {
    shader_runtime::include_generated!();
}
use shaders::develop_comp as develop;
use shaders::orbit_comp::{self as orbit, Film, Star, Stars};

const SIZE: [u32; 2] = [800, 500];
const STARS: u32 = 200_000;
const STEPS: u32 = 8;

fn main() -> Result {
    let path = std::env::args_os().nth(1).unwrap_or("particles.png".into());
    let gpu = Gpu::new(shaders::ALL)?;
    render(&gpu)?.save(path)?;
    gpu.finish()
}

fn render(gpu: &Gpu) -> Result<Picture> {
    // Each block is a header and then a runtime-sized array.
    let stars = gpu.buffer(&Stars::new(STARS).to_bytes(&bar_of_stars()))?;
    let darkness = vec![[0; 3]; (SIZE[0] * SIZE[1]) as usize];
    let film = gpu.buffer(&Film::new(SIZE).to_bytes(&darkness))?;
    let picture = gpu.storage_image(SIZE)?;

    let (device, compute) = (&gpu.device, vk::PipelineBindPoint::COMPUTE);
    // SAFETY: the device was made for these shaders, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, orbit::SHADER.layout())?;
        let pipeline =
            gpu.compute_pipeline(&ShaderModules::new(device, [orbit::SHADER])?, &layout)?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, compute, pipeline);
            for step in 0..=STEPS {
                let expose = (step == STEPS).into();
                let push = orbit::Push::new(stars.address(), film.address(), 0.5, expose);
                layout.push(device, commands, &push)?;
                let [x, y, z] = orbit::SHADER.dispatch_count([STARS, 1, 1]);
                device.cmd_dispatch(commands, x, y, z);
                gpu.barrier(commands);
            }
            Ok(())
        })?;
        layout.destroy(device);

        let layout = PipelineLayout::new(device, develop::SHADER.layout())?;
        let modules = ShaderModules::new(device, [develop::SHADER])?
            .specialize(Stage::Compute, &develop::Specialization { exposure: 0.15 })?;
        let pipeline = gpu.compute_pipeline(&modules, &layout)?;
        let pool = layout.create_pool(device, 1)?;
        let set = develop::Set0 { picture: StorageImage::new(picture.view) };
        let set = layout.create_set(device, pool, &set)?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, compute, pipeline);
            layout.bind(device, commands, compute, set, &[])?;
            layout.push(device, commands, &develop::Push::new(film.address()))?;
            let [x, y, z] = develop::SHADER.dispatch_count([SIZE[0], SIZE[1], 1]);
            device.cmd_dispatch(commands, x, y, z);
            Ok(())
        })?;
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    gpu.download(picture)
}

/// Stars that crowd towards the centre, and along one line through it.
fn bar_of_stars() -> Vec<Star> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bell = || (0..4).map(|_| random.f32() - 0.5).sum::<f32>();
    let star = |index: u32| {
        let (reach, spread) = match index % 10 {
            0 => (0.15, TAU), // The bulge.
            5 => (0.8, TAU),  // The disc.
            _ => (0.8, 0.6),
        };
        let radius = reach * bell().hypot(bell()) * (0.3 + bell().abs()).min(1.0);
        let angle = PI * (index % 2) as f32 + spread * bell();
        let height = bell() * (0.015 + 0.07 * (-8.0 * radius).exp());
        let heat = (index % 997) as f32 / 997.0;
        Star::new([radius * angle.cos(), radius * angle.sin()], height, heat)
    };
    (0..STARS).map(star).collect()
}
