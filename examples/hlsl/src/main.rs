//! Draws a Julia set with a vertex and a pixel shader from one HLSL file.
//!
//! `cargo run -p hlsl -- [hlsl.png]`

use ash::vk;
use headless::{Gpu, Picture, Result, Target};
use shader_runtime::ash_038::{Buffer, PipelineLayout, SampledImage, ShaderModules, VertexInput};

mod shaders {
    shader_runtime::include_generated!();
}
use shaders::julia::Fractal;
use shaders::pipelines::julia::{self, Vertex};

const SIZE: [u32; 2] = [800, 500];
const COLORS: [u32; 5] =
    [0x0a_0c_20_ff, 0x1c_5f_a8_ff, 0x9f_e6_e8_ff, 0xff_c2_4a_ff, 0xc4_2f_4c_ff];

fn main() -> Result {
    let path = std::env::args_os().nth(1).unwrap_or("hlsl.png".into());
    let gpu = Gpu::new(julia::STAGES)?;
    render(&gpu)?.save(path)?;
    gpu.finish()
}

fn render(gpu: &Gpu) -> Result<Picture> {
    let fractal = Fractal::new([-0.8, 0.156], [1.6, 1.0], 250);
    let palette = Picture::from_fn([5, 1], |x, _| COLORS[x as usize].to_be_bytes());
    let resources = julia::Set0 {
        fractal: Buffer::new(gpu.buffer(&[fractal])?.handle),
        palette: SampledImage::new(gpu.texture(&palette)?.view),
        blend: gpu.sampler(vk::Filter::LINEAR)?,
    };
    // One triangle that covers the picture.
    let corners = gpu.buffer(&[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(Vertex::new))?;

    let (device, graphics) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    // SAFETY: the device was made for these shaders, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, julia::LAYOUT)?;
        let modules = ShaderModules::new(device, julia::STAGES)?;
        let pipeline =
            gpu.graphics_pipeline(&modules, &layout, &VertexInput::new(Vertex::LAYOUT))?;
        let pool = layout.create_pool(device, 1)?;
        let set = layout.create_set(device, pool, &resources)?;

        let picture = Target::new(gpu, SIZE)?.draw([0.0; 4], |commands| {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            layout.bind(device, commands, graphics, set, &[])?;
            device.cmd_bind_vertex_buffers(commands, 0, &[corners.handle], &[0]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            Ok(())
        });
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
        picture
    }
}
