//! Culls a field of boxes in a compute pass, draws their shadows, and lights them. All three passes
//! share a frame set and a bindless set, which are bound once.
//!
//! `cargo run -p engine -- [engine.png]`

mod passes;
mod scene;
mod shaders {
    shader_runtime::include_generated!();
}

use std::mem::offset_of;

use ash::vk::{self, PipelineBindPoint as Point};
use glam::vec3;
use headless::{DepthTarget, Gpu, Picture, Result, Target};
use passes::Passes;
use shader_runtime::Pipeline;
use shader_runtime::ash_038::{CombinedImageSampler, SampledImage};
use shaders::common::frame::{DrawList, Lists, MAX_OBJECTS};
use shaders::pipelines::{self, cull, lit};
use shaders::sets::{bindless, frame};

const SIZE: [u32; 2] = [800, 400];

fn main() -> Result {
    let path = std::env::args_os().nth(1).unwrap_or("engine.png".into());
    let gpu =
        Gpu::with_requirements(pipelines::ALL.iter().flat_map(Pipeline::requirements), false)?;
    // SAFETY: the device was made for these pipelines, and is idle once `render` has returned.
    unsafe {
        let passes = Passes::new(&gpu)?;
        let picture = render(&gpu, &passes);
        passes.destroy(&gpu.device);
        picture?.save(path)?;
    }
    gpu.finish()
}

fn render(gpu: &Gpu, passes: &Passes) -> Result<Picture> {
    let (objects, (corners, indices)) = (scene::objects(), scene::cube());
    assert!(objects.len() <= MAX_OBJECTS as usize);
    let (vertex_buffer, index_buffer) =
        (gpu.buffer(&corners)?.handle, gpu.buffer(&indices)?.handle);
    let empty = DrawList { index_count: indices.len() as u32, ..Default::default() };
    let lists = gpu.buffer(&[Lists::new(empty, empty)])?;
    let (target, shadow_map) = (Target::new(gpu, SIZE)?, DepthTarget::new(gpu, [2048; 2])?);

    let frame = frame::Set {
        views: gpu.buffer(&[scene::views(SIZE)])?.handle.into(),
        objects: gpu.buffer(&objects)?.handle.into(),
        lists: lists.handle.into(),
        shadow_map: CombinedImageSampler::new(shadow_map.image.view, gpu.shadow_sampler()?)
            .in_layout(vk::ImageLayout::GENERAL),
    };
    let upload = |picture| Ok(SampledImage::new(gpu.texture(picture)?.view));
    let textures: Vec<_> = scene::textures().iter().map(upload).collect::<Result<_>>()?;
    let bindless =
        bindless::Set { filtered: gpu.sampler(vk::Filter::LINEAR)?, textures: &textures };

    let (device, layout) = (&gpu.device, &passes.lit.layout);
    // SAFETY: all handles are the device's, and each barrier comes between two passes.
    gpu.run(|commands| unsafe {
        let pool = layout.create_pool(device, 1)?;
        gpu.defer(move |device| device.destroy_descriptor_pool(pool, None));
        for set in
            [layout.create_set(device, pool, &frame)?, layout.create_set(device, pool, &bindless)?]
        {
            layout.bind(device, commands, Point::COMPUTE, set, &[])?;
            layout.bind(device, commands, Point::GRAPHICS, set, &[])?;
        }

        let object_count = objects.len() as u32;
        for (view, pass) in cull::Variant::ALL.iter().zip(&passes.cull) {
            let [x, y, z] = view.pipeline().stages()[0].dispatch_count([object_count, 1, 1]);
            device.cmd_bind_pipeline(commands, Point::COMPUTE, pass.pipeline);
            pass.layout.push(device, commands, &cull::Push { object_count })?;
            device.cmd_dispatch(commands, x, y, z);
            gpu.barrier(commands);
        }

        device.cmd_bind_vertex_buffers(commands, 0, &[vertex_buffer], &[0]);
        device.cmd_bind_index_buffer(commands, index_buffer, 0, vk::IndexType::UINT32);
        let draw = |pipeline, list: usize| {
            device.cmd_bind_pipeline(commands, Point::GRAPHICS, pipeline);
            device.cmd_draw_indexed_indirect(commands, lists.handle, list as u64, 1, 0);
            Ok(())
        };
        shadow_map.pass(commands, || draw(passes.shadow.pipeline, offset_of!(Lists, sun)))?;
        gpu.barrier(commands);
        layout.push(device, commands, &lit::Push { sky: vec3(0.14, 0.18, 0.26) })?;
        target.pass(commands, [0.08, 0.09, 0.12, 1.0], || {
            draw(passes.lit.pipeline, offset_of!(Lists, camera))
        })
    })?;

    let Lists { camera, sun, .. } = lists.read()[0];
    println!(
        "of {} objects the camera sees {}, and the sun {}",
        objects.len(),
        camera.instance_count,
        sun.instance_count
    );
    target.picture()
}
