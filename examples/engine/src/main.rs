//! Culls a field of boxes in a compute pass, draws their shadows, and lights them. All three passes
//! share a frame set and a bindless set, which are bound once.
//!
//! `cargo run -p engine -- [engine.png]`
//!
//! With `--features hot-reload` before the `--`, and `--watch` after it, each save draws it again.

mod passes;
mod scene;
mod shaders {
    shader_runtime::include_generated!();
}

use std::mem::offset_of;
use std::sync::mpsc;

use ash::vk::{self, PipelineBindPoint as Point};
use glam::vec3;
use headless::{DepthTarget, Gpu, Picture, Result, Target};
use passes::Passes;
use shader_reload::Reloader;
use shader_runtime::Pipeline;
use shader_runtime::ash_038::{CombinedImageSampler, SampledImage};
use shaders::common::frame::{DrawList, Lists, MAX_OBJECTS};
use shaders::pipelines::{self, cull, lit};
use shaders::sets::{bindless, frame};

const SIZE: [u32; 2] = [800, 400];

fn main() -> Result {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|it| it == "--watch");
    let path = paths.into_iter().next().unwrap_or("engine.png".into());
    let gpu =
        Gpu::with_requirements(pipelines::ALL.iter().flat_map(Pipeline::requirements), false)?;
    let (wake, woken) = mpsc::channel();
    let watched = if flags.is_empty() { &[] } else { shaders::ALL };
    let mut reloader = Reloader::builder().waker(move || _ = wake.send(())).start(watched);
    reloader.set_device(&gpu.features);

    // SAFETY: the device was made for these pipelines, and is idle after each picture.
    unsafe {
        let mut passes = Passes::new(&gpu, &reloader)?;
        let result = render(&gpu, &mut passes, |picture, passes| {
            picture.save(&path)?;
            // In a build without hot reload, nothing is left to send.
            while !flags.is_empty() && woken.recv().is_ok() {
                let batch = reloader.poll().inspect(|batch| eprintln!("{batch}"));
                if batch.is_some_and(|batch| batch.reloaded(watched)) {
                    passes.update(&gpu, &reloader);
                    return Ok(true);
                }
            }
            Ok(false)
        });
        passes.destroy(&gpu.device);
        result?;
    }
    gpu.finish()
}

/// Draws pictures for as long as `show` asks for another.
fn render(
    gpu: &Gpu,
    passes: &mut Passes,
    mut show: impl FnMut(Picture, &mut Passes) -> Result<bool>,
) -> Result {
    let (objects, (corners, indices)) = (scene::objects(), scene::cube());
    assert!(objects.len() <= MAX_OBJECTS as usize);
    let (vertex_buffer, index_buffer) =
        (gpu.buffer(&corners)?.handle, gpu.buffer(&indices)?.handle);
    let empty = DrawList { index_count: indices.len() as u32, ..Default::default() };
    let lists = gpu.buffer(&[Lists::default()])?;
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

    let (device, layout) = (&gpu.device, passes.lit.layout.clone());
    // SAFETY: all handles are the device's.
    let sets = unsafe {
        let pool = layout.create_pool(device, 1)?;
        gpu.defer(move |device| device.destroy_descriptor_pool(pool, None));
        [layout.create_set(device, pool, &frame)?, layout.create_set(device, pool, &bindless)?]
    };
    // SAFETY: likewise, and each barrier comes between two passes.
    let record = |commands, passes: &Passes| unsafe {
        let empty_lists = Lists::new(empty, empty);
        device.cmd_update_buffer(commands, lists.handle, 0, bytemuck::bytes_of(&empty_lists));
        gpu.barrier(commands);
        for set in sets {
            layout.bind(device, commands, Point::COMPUTE, set, &[])?;
            layout.bind(device, commands, Point::GRAPHICS, set, &[])?;
        }

        let object_count = objects.len() as u32;
        for (view, pass) in cull::Variant::ALL.iter().zip(&passes.cull) {
            let [x, y, z] = view.pipeline().stages()[0].dispatch_count([object_count, 1, 1]);
            device.cmd_bind_pipeline(commands, Point::COMPUTE, *pass.pipeline);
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
        shadow_map.pass(commands, || draw(*passes.shadow.pipeline, offset_of!(Lists, sun)))?;
        gpu.barrier(commands);
        layout.push(device, commands, &lit::Push { sky: vec3(0.14, 0.18, 0.26) })?;
        target.pass(commands, [0.08, 0.09, 0.12, 1.0], || {
            draw(*passes.lit.pipeline, offset_of!(Lists, camera))
        })
    };

    loop {
        gpu.run(|commands| record(commands, passes))?;
        let Lists { camera, sun, .. } = lists.read()[0];
        let (all, seen, lit) = (objects.len(), camera.instance_count, sun.instance_count);
        println!("of {all} objects the camera sees {seen}, and the sun {lit}");
        if !show(target.picture()?, passes)? {
            return Ok(());
        }
    }
}
