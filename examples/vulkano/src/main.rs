//! Draws three tiles with vulkano and saves them: `cargo run -p vulkano-example -- tiles.png`.

mod gpu;
mod shaders {
    shader_runtime::include_generated!();
}

use std::sync::Arc;

use gpu::Gpu;
use shader_runtime::PushConstants;
use shader_runtime::vulkano_035::{self, Unsized, Vulkano};
use shaders::pipelines::tiles::{self, Push, Set0, Vertex};
use shaders::tiles_vert::{Board, Tile};
use shaders::{tiles_frag, tiles_vert};
use vulkano::buffer::BufferUsage;
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::{
    GraphicsPipeline, Pipeline, PipelineBindPoint, PipelineShaderStageCreateInfo,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const TILES: [Tile; 3] = [
    Tile::new([0.0, 0.0], [1.0, 0.0, 0.0]),
    Tile::new([0.5, 0.5], [0.0, 1.0, 0.0]),
    Tile::new([1.0, 1.0], [0.0, 0.0, 1.0]),
];

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("tiles.png".into());
    let gpu = Gpu::new()?;
    let pipeline = pipeline(&gpu)?;

    let corners = gpu.buffer::<[Vertex]>(BufferUsage::VERTEX_BUFFER, CORNERS.len())?;
    corners.write()?.copy_from_slice(&CORNERS.map(Vertex::new));
    let board = gpu.buffer::<Unsized<Board>>(BufferUsage::STORAGE_BUFFER, TILES.len())?;
    board.write()?.header = Board::new(0.5);
    board.write()?.elements.copy_from_slice(&TILES);

    let sampler = Sampler::new(gpu.device.clone(), Default::default())?;
    let set = Set0::<Vulkano> { board: board.into(), pattern: (gpu.pattern()?, sampler) };
    let layout = pipeline.layout();
    let set = vulkano_035::descriptor_set(gpu.sets.clone(), layout, &set)?;

    gpu.render(&path, |commands| {
        commands
            .bind_pipeline_graphics(pipeline.clone())?
            .bind_descriptor_sets(PipelineBindPoint::Graphics, layout.clone(), 0, set)?
            .push_constants(layout.clone(), Push::OFFSET, Push { pan: [-0.5, -0.5] })?
            .bind_vertex_buffers(0, corners)?;
        // SAFETY: the shader reads one tile for each instance, and the buffer has as many.
        unsafe { commands.draw(CORNERS.len() as u32, TILES.len() as u32, 0, 0) }?;
        Ok(())
    })?;
    println!("saved {path}");
    Ok(())
}

fn pipeline(gpu: &Gpu) -> Result<Arc<GraphicsPipeline>> {
    let device = &gpu.device;
    let constants = tiles_frag::Specialization { repeat: 2 };
    let stages = [
        vulkano_035::entry_point(device, &tiles_vert::SHADER, &())?,
        vulkano_035::entry_point(device, &tiles_frag::SHADER, &constants)?,
    ];
    let info = GraphicsPipelineCreateInfo {
        stages: stages.into_iter().map(PipelineShaderStageCreateInfo::new).collect(),
        vertex_input_state: Some(vulkano_035::vertex_input_state(Vertex::LAYOUT)?),
        ..gpu.fixed_state(vulkano_035::pipeline_layout(device, tiles::LAYOUT)?)
    };
    Ok(GraphicsPipeline::new(device.clone(), None, info)?)
}
