//! Shared sets and bindless arrays on wgpu.

use shader_engine_tests::wgpu::sets::{bindless, frame};
use shader_engine_tests::wgpu::{ALL, screen_vert};
use shader_runtime::wgpu_31::{self, Layouts, Wgpu};
use shader_runtime::{Stage, Stages};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

#[test]
fn a_writable_buffer_is_hidden_from_the_vertex_stage() {
    assert_eq!(frame::bindings::RESULTS.stages(), Stages::FRAGMENT | Stages::COMPUTE);
    assert!(frame::bindings::RAMP.stages().contains(Stages::VERTEX));
    assert!(
        !wgpu_31::required_features([screen_vert::SHADER])
            .contains(Features::VERTEX_WRITABLE_STORAGE)
    );
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays"]
fn one_bind_group_serves_every_pipeline() -> headless::Result {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu_31::required_features(ALL)
            | Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
        required_limits: wgpu_31::required_limits(ALL, Default::default()),
        ..Default::default()
    }))?;
    let descriptor = |format| wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 2, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let texture = |texels: [u8; 2]| {
        let descriptor = descriptor(TextureFormat::R8Unorm);
        device
            .create_texture_with_data(&queue, &descriptor, Default::default(), &texels)
            .create_view(&Default::default())
    };
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage,
            mapped_at_creation: false,
        })
    };
    let (results, copy) = (
        buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
    );

    let frame = Layouts::new(&device, frame::LAYOUT)?.bind_group(&frame::Set::<Wgpu> {
        results: results.as_entire_buffer_binding(),
        ramp: &texture([0, 102]),
        ramp_sampler: &device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        }),
        shadow_map: &device
            .create_texture(&descriptor(TextureFormat::Depth32Float))
            .create_view(&Default::default()),
        shadow_sampler: &device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        }),
    })?;
    let layers = [10, 20, 30, 40].map(|value| texture([value; 2]));
    let bindless = Layouts::new(&device, bindless::LAYOUT)?.bind_group(&bindless::Set::<Wgpu> {
        layers: &layers.each_ref(),
        layers_sampler: &[&device.create_sampler(&Default::default()); 4],
    })?;

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_bind_group(frame::LAYOUT.number(), &frame, &[]);
    pass.set_bind_group(bindless::LAYOUT.number(), &bindless, &[]);
    for shader in ALL.iter().filter(|shader| shader.stage() == Stage::Compute) {
        pass.set_pipeline(&device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(Layouts::new(&device, shader.layout())?.pipeline_layout()),
            module: &device.create_shader_module(wgpu_31::module_descriptor(shader)?),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }));
        pass.dispatch_workgroups(1, 1, 1);
    }
    drop(pass);
    encoder.copy_buffer_to_buffer(&results, 0, &copy, 0, None);
    queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let found: [f32; 4] = bytemuck::pod_read_unaligned(&copy.get_mapped_range(..)?);
    assert_eq!(found.map(|value| (value * 255.0).round()), [51.0, 255.0, 20.0, 40.0]);
    Ok(())
}
