//! Renders with one of 64 variants of a shader, all compiled at build time.
//!
//! `cargo run -p variants -- [variants.png] [sphere|cube|torus|gem] [clay|glaze|gold|toon]
//! [no-shadows] [no-fog]`

use std::fmt::Debug;

use ash::vk;
use headless::{Gpu, Picture, Result, Target};
use shader_runtime::Pipeline;
use shader_runtime::ash_038::{Buffer, PipelineLayout, ShaderModules, VertexInput};

mod shaders {
    shader_runtime::include_generated!();
}
use shaders::limits::MAX_LIGHTS;
use shaders::pipelines::scene::{self, Finish, Shape, Variant};
use shaders::scene_frag::{Light, Scene};

const SIZE: [u32; 2] = [640, 400];

const LIGHTS: [Light; MAX_LIGHTS as usize] = [
    Light::new([-0.7, 0.9, 0.6], [1.0, 0.9, 0.75]),
    Light::new([0.9, 0.6, 0.5], [0.15, 0.25, 0.45]),
    Light::new([0.3, 0.8, -0.8], [0.4, 0.3, 0.3]),
];

fn main() -> Result {
    let mut arguments = std::env::args().skip(1).peekable();
    let path = arguments.next_if(|it| it.ends_with(".png")).unwrap_or("variants.png".into());
    let mut variant =
        Variant { shape: Shape::Torus, finish: Finish::Gold, shadows: true, fog: true };
    for word in arguments {
        match (word.as_str(), named(Shape::ALL, &word), named(Finish::ALL, &word)) {
            (_, Some(shape), _) => variant.shape = shape,
            (_, _, Some(finish)) => variant.finish = finish,
            ("no-shadows", ..) => variant.shadows = false,
            ("no-fog", ..) => variant.fog = false,
            _ => Err(format!(
                "`{word}` is none of {:?}, {:?}, no-shadows, no-fog",
                Shape::ALL,
                Finish::ALL
            ))?,
        }
    }
    println!("{variant:?}, one of {}", Variant::ALL.len());

    let chosen = variant.pipeline();
    let gpu = Gpu::new(chosen.stages())?;
    render(&gpu, chosen)?.save(path)?;
    gpu.finish()
}

fn named<T: Copy + Debug>(all: &[T], word: &str) -> Option<T> {
    all.iter().copied().find(|value| format!("{value:?}").eq_ignore_ascii_case(word))
}

fn render(gpu: &Gpu, chosen: Pipeline) -> Result<Picture> {
    // All the variants agree on these, so one `Scene` and one `Set0` serve them all.
    let uniforms = gpu.buffer(&[Scene::new(LIGHTS, SIZE[0] as f32 / SIZE[1] as f32)])?;
    let resources = scene::Set0 { scene: Buffer::new(uniforms.handle) };

    let (device, graphics) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    // SAFETY: the device was made for these shaders, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, chosen.layout())?;
        let modules = ShaderModules::new(device, chosen.stages())?;
        let pipeline = gpu.graphics_pipeline(&modules, &layout, &VertexInput::default())?;
        let pool = layout.create_pool(device, 1)?;
        let set = layout.create_set(device, pool, &resources)?;

        let picture = Target::new(gpu, SIZE)?.draw([0.0; 4], |commands| {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            layout.bind(device, commands, graphics, set, &[])?;
            device.cmd_draw(commands, 3, 1, 0, 0);
            Ok(())
        });
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
        picture
    }
}
