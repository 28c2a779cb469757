//! The `wgpu-31` feature, and what rewritten shaders compute.

use bytemuck::{bytes_of, cast_slice};
use shader_api_tests::debug::pipelines::varyings;
use shader_api_tests::debug::vulkan::sums_comp;
use shader_api_tests::debug::wgpu::{kinds_frag, shared_comp, textures_comp, values_comp};
use shader_api_tests::{debug, optimized};
use shader_runtime::wgpu_31::{self, Error, Layouts, Overrides, VertexBuffers, Wgpu};
use shader_runtime::{
    Binding, Format, InputRate, OwnedLayout, PushConstants, Shader, Specialize, VertexAttribute,
    VertexBuffer, VertexLayout,
};
use wgpu::util::DeviceExt;
use wgpu::{
    AddressMode, BindingType, BufferUsages, Features, SamplerBindingType, TextureFormat,
    TextureSampleType, TextureUsages,
};

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Binding 0 of set 2 in every shader.
    results: wgpu::Buffer,
}

impl Gpu {
    fn new(shaders: &[Shader]) -> Self {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wgpu_31::required_features(shaders),
            required_limits: wgpu_31::required_limits(shaders, Default::default()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let results = buffer(&device, BufferUsages::STORAGE | BufferUsages::COPY_SRC, &[0; 64]);
        Self { device, queue, results }
    }

    fn module(&self, shader: Shader) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu_31::module_descriptor(&shader).unwrap())
    }

    /// Two texels side by side, which are zero without `texels`.
    fn texture(&self, format: TextureFormat, texels: Option<&[u8]>) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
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
        let Self { device, queue, .. } = self;
        let filled =
            |it| device.create_texture_with_data(queue, &descriptor, Default::default(), it);
        let texture = texels.map_or_else(|| device.create_texture(&descriptor), filled);
        texture.create_view(&Default::default())
    }

    fn sampler(&self, address_mode_u: AddressMode) -> wgpu::Sampler {
        self.device
            .create_sampler(&wgpu::SamplerDescriptor { address_mode_u, ..Default::default() })
    }

    /// Clears the results, runs what `record` records, and reads them.
    fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Vec<f32> {
        let copy = buffer(&self.device, BufferUsages::MAP_READ, &[0; 64]);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.results, 0, None);
        record(&mut encoder);
        encoder.copy_buffer_to_buffer(&self.results, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
    }

    fn dispatch(
        &self,
        shader: Shader,
        layouts: &Layouts,
        constants: &impl Specialize,
        bind: impl FnOnce(&mut wgpu::ComputePass),
    ) -> Vec<f32> {
        let overrides = Overrides::new(&shader, constants);
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(layouts.pipeline_layout()),
            module: &self.module(shader),
            entry_point: Some(shader.entry_point()),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &overrides.constants(),
                ..Default::default()
            },
            cache: None,
        });
        self.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(2, &self.results_group(layouts), &[]);
            bind(&mut pass);
            pass.dispatch_workgroups(1, 1, 1);
        })
    }

    /// Draws one triangle.
    fn draw(
        &self,
        stages: &[Shader],
        layouts: &Layouts,
        input: VertexBuffers,
        buffers: &[&wgpu::Buffer],
    ) -> Vec<f32> {
        let target = self.texture(TextureFormat::R8Unorm, None);
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layouts.pipeline_layout()),
            vertex: wgpu::VertexState {
                module: &self.module(stages[0]),
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &input.layouts(),
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module(stages[1]),
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(TextureFormat::R8Unorm.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        self.run(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(2, &self.results_group(layouts), &[]);
            (0..).zip(buffers).for_each(|(slot, it)| pass.set_vertex_buffer(slot, it.slice(..)));
            pass.draw(0..3, 0..1);
        })
    }

    fn results_group(&self, layouts: &Layouts) -> wgpu::BindGroup {
        let results = self.results.as_entire_buffer_binding();
        layouts.bind_group(&values_comp::Set2::<Wgpu> { results }).unwrap()
    }
}

fn buffer(device: &wgpu::Device, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn each_split_texture_is_read_through_its_own_sampler() {
    let gpu = Gpu::new(&[textures_comp::SHADER]);
    let layouts = Layouts::new(&gpu.device, textures_comp::SHADER.layout()).unwrap();
    assert!(layouts.bind_group_layout(1).is_none());
    let ramp = gpu.texture(TextureFormat::R8Unorm, Some(&[0, 255]));
    let depth = gpu.texture(TextureFormat::Depth32Float, None);
    let compare = Some(wgpu::CompareFunction::LessEqual);
    let compare =
        gpu.device.create_sampler(&wgpu::SamplerDescriptor { compare, ..Default::default() });
    let set = textures_comp::Set0::<Wgpu> {
        clamped: &ramp,
        clamped_sampler: &gpu.sampler(AddressMode::ClampToEdge),
        repeated: &ramp,
        repeated_sampler: &gpu.sampler(AddressMode::Repeat),
        shadow: &depth,
        shadow_sampler: &compare,
        heights: &gpu.texture(TextureFormat::R32Float, Some(bytes_of(&[3.0f32, 7.0]))),
        heights_sampler: &gpu.sampler(AddressMode::Repeat),
        unused: &depth,
        unused_sampler: &compare,
    };
    let group = layouts.bind_group(&set).unwrap();
    for shader in [textures_comp::SHADER, optimized::wgpu::textures_comp::SHADER] {
        let results =
            gpu.dispatch(shader, &layouts, &(), |pass| pass.set_bind_group(0, &group, &[]));
        assert_eq!(results[..7], [1.0, -1.0, 1.0, 0.0, 7.0, 3.0, 2.0]);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn overrides_immediates_and_dynamic_offsets_arrive() {
    use values_comp::{Push, SHADER, Set0, Specialization, bindings};
    let gpu = Gpu::new(&[SHADER]);
    let mut layout = OwnedLayout::from(SHADER.layout());
    layout.change(bindings::STEP, Binding::with_dynamic_offset).unwrap();
    let layouts = Layouts::new(&gpu.device, &layout).unwrap();
    let numbers: Vec<f32> = (0..68u8).map(f32::from).collect();
    let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
    let numbers = buffer(&gpu.device, usage, cast_slice(&numbers));
    let all = || numbers.as_entire_buffer_binding();
    let group = layouts.bind_group(&Set0::<Wgpu> { step: all(), inputs: all() }).unwrap();
    let bind = |pass: &mut wgpu::ComputePass| {
        pass.set_bind_group(0, &group, &[256]);
        pass.set_immediates(Push::OFFSET, bytes_of(&Push::new([2.0, 3.0], 9.0)));
    };
    let constants = Specialization { mode: -2, gain: 0.25, flip: false, count: 30 };
    for shader in [SHADER, optimized::wgpu::values_comp::SHADER] {
        let results = gpu.dispatch(shader, &layouts, &constants, bind);
        assert_eq!(results[..6], [10.0, 15.5, -3.0, 9.0, 64.0, 32.0]);
        assert_eq!(
            gpu.dispatch(shader, &layouts, &(), bind)[..6],
            [20.0, 17.0, 1.0, 9.0, 64.0, 1.0]
        );
    }

    let other = Layouts::new(&gpu.device, textures_comp::SHADER.layout()).unwrap();
    let refused = other.bind_group(&Set0::<Wgpu> { step: all(), inputs: all() });
    assert!(matches!(refused, Err(Error::NotInLayout { binding: "Step", .. })), "{refused:?}");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn hlsl_samples_and_multiplies() {
    let gpu = Gpu::new(&[shared_comp::SHADER]);
    let layouts = Layouts::new(&gpu.device, shared_comp::SHADER.layout()).unwrap();
    let columns = [[0.0, 5.0, 0.0, 0.0], [8.0, 0.0, 0.0, 0.0], [0.0; 4], [0.0; 4]];
    let transform =
        buffer(&gpu.device, BufferUsages::UNIFORM, bytes_of(&shared_comp::Transform::new(columns)));
    let set = shared_comp::Set0::<Wgpu> {
        ramp: &gpu.texture(TextureFormat::R8Unorm, Some(&[0, 255])),
        wrap: &gpu.sampler(AddressMode::Repeat),
        transform: transform.as_entire_buffer_binding(),
    };
    let group = layouts.bind_group(&set).unwrap();
    for shader in [shared_comp::SHADER, optimized::wgpu::shared_comp::SHADER] {
        let results =
            gpu.dispatch(shader, &layouts, &(), |pass| pass.set_bind_group(0, &group, &[]));
        assert_eq!(results[..2], [1.0, 8.0]);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn matrices_arrays_and_blocks_pass_between_stages() {
    #[repr(C)]
    struct Corner {
        colour: [u8; 4],
    }
    #[repr(C)]
    struct Placement {
        weights: [[f32; 2]; 2],
    }
    const INPUT: VertexLayout = shader_runtime::vertex_layout!(
        debug::wgpu::varyings_vert::SHADER,
        Vertex(Corner) { colour as R8G8B8A8_UNORM },
        Instance(Placement) { weights },
    );
    let gpu = Gpu::new(varyings::STAGES);
    let layouts = Layouts::new(&gpu.device, varyings::LAYOUT).unwrap();
    let corners = buffer(&gpu.device, BufferUsages::VERTEX, bytes_of(&[[255u8, 0, 0, 255]; 3]));
    let placement = buffer(&gpu.device, BufferUsages::VERTEX, bytes_of(&[1.0f32, 2.0, 4.0, 8.0]));
    for stages in [varyings::STAGES, optimized::pipelines::varyings::STAGES] {
        let results =
            gpu.draw(stages, &layouts, VertexBuffers::new(INPUT).unwrap(), &[&corners, &placement]);
        assert_eq!(results[..4], [0.0, 1.0, 2.0, 4.0]);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn wgsl_and_glsl_make_one_pipeline() {
    use debug::pipelines::{glsl_first, wgsl_first};
    let gpu = Gpu::new(&[glsl_first::STAGES, wgsl_first::STAGES].concat());
    // Both languages give the one vertex type.
    let corners: [glsl_first::Vertex; 3] = [wgsl_first::Vertex { weight: [3.0, 5.0] }; 3];
    let corners = buffer(&gpu.device, BufferUsages::VERTEX, bytes_of(&corners));
    for (stages, layout, expected) in [
        (glsl_first::STAGES, glsl_first::LAYOUT, [3.0, 5.0, 7.0]),
        (wgsl_first::STAGES, wgsl_first::LAYOUT, [5.0, 3.0, 9.0]),
    ] {
        let layouts = Layouts::new(&gpu.device, layout).unwrap();
        let input = VertexBuffers::new(wgsl_first::Vertex::LAYOUT).unwrap();
        assert_eq!(gpu.draw(stages, &layouts, input, &[&corners])[..3], expected);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn spelled_out_matrix_functions_are_right() {
    let shaders = [debug::wgpu::matrices_comp::SHADER, optimized::wgpu::matrices_comp::SHADER];
    let gpu = Gpu::new(&shaders);
    let layouts = Layouts::new(&gpu.device, shaders[0].layout()).unwrap();
    for shader in shaders {
        let results = gpu.dispatch(shader, &layouts, &(), |_| {});
        let expected = [1.0, 2.0, 3.0, 4.0, 1.0, 2.0, 3.0, 1.0, 2.0, 15.0];
        assert!(results.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{results:?}");
    }
}

#[test]
fn layout_entries_follow_declarations_and_hints() {
    use wgpu::{StorageTextureAccess as Access, TextureViewDimension as View};
    let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    };
    let storage = |access, format, view_dimension| BindingType::StorageTexture {
        access,
        format,
        view_dimension,
    };
    let float = |filterable| TextureSampleType::Float { filterable };
    let entries = |layout: &OwnedLayout, set| {
        let entries = wgpu_31::layout_entries(layout.layout().set(set))?.into_iter();
        Ok::<_, Error>(
            entries.map(|it| (it.binding, it.ty, it.count.map(u32::from))).collect::<Vec<_>>(),
        )
    };
    let mut layout = OwnedLayout::from(kinds_frag::SHADER.layout());
    let expected = vec![
        (0, texture(float(true), View::D2, false), Some(3)),
        (1, texture(TextureSampleType::Uint, View::D2Array, false), None),
        (2, texture(float(false), View::D2, true), None),
        (3, storage(Access::ReadWrite, TextureFormat::Rgba8Unorm, View::D2), None),
        (4, storage(Access::WriteOnly, TextureFormat::R32Float, View::D3), None),
        (500, BindingType::Sampler(SamplerBindingType::Filtering), Some(3)),
        (501, BindingType::Sampler(SamplerBindingType::Filtering), None),
    ];
    assert_eq!(entries(&layout, 0), Ok(expected));

    let open = entries(&layout, 1);
    assert!(matches!(open, Err(Error::NoCapacity { binding: "skies", .. })), "{open:?}");
    let skies = kinds_frag::bindings::SKIES;
    layout.change(skies, |it| it.with_capacity(8).with_filtering(false)).unwrap();
    let expected = vec![
        (0, texture(float(false), View::Cube, false), Some(8)),
        (500, BindingType::Sampler(SamplerBindingType::NonFiltering), Some(8)),
    ];
    assert_eq!(entries(&layout, 1), Ok(expected));
}

#[test]
fn requirements_are_those_of_the_shaders() {
    assert_eq!(wgpu_31::required_features([textures_comp::SHADER]), Features::empty());
    let shaders = [kinds_frag::SHADER, values_comp::SHADER];
    let features = Features::IMMEDIATES
        | Features::TEXTURE_BINDING_ARRAY
        | Features::SHADER_EARLY_DEPTH_TEST
        | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    assert_eq!(wgpu_31::required_features(shaders), features);
    let limits = wgpu::Limits {
        max_immediate_size: 32,
        max_binding_array_elements_per_shader_stage: 6,
        max_binding_array_sampler_elements_per_shader_stage: 3,
        ..Default::default()
    };
    assert_eq!(wgpu_31::required_limits(shaders, Default::default()), limits);
}

#[test]
fn overrides_leave_out_what_a_stage_lacks() {
    let constants = values_comp::Specialization { mode: -2, gain: 0.25, flip: true, count: 30 };
    let expected = [("1", 1.0), ("2", 30.0), ("3", -2.0), ("700", 0.25)];
    assert_eq!(Overrides::new(&values_comp::SHADER, &constants).constants(), expected);
    assert_eq!(Overrides::new(&textures_comp::SHADER, &constants).constants(), []);
}

#[test]
fn what_is_not_for_wgpu_is_an_error() {
    let error = wgpu_31::module_descriptor(&sums_comp::SHADER).unwrap_err().to_string();
    assert!(error.starts_with("vulkan/sums.comp was not built for wgpu"), "{error}");
    let error = wgpu_31::layout_entries(sums_comp::SHADER.layout().set(0)).unwrap_err().to_string();
    assert!(error.contains("`ramp` is a combined image sampler"), "{error}");
    assert!(error.contains("target = \"wgpu\""), "{error}");
    for words in [&[][..], &[0; 9], &values_comp::SHADER.spirv()[..8]] {
        assert!(wgpu_31::module_descriptor_from(&values_comp::SHADER, words).is_err());
    }

    let buffers = [VertexBuffer::new(4, InputRate::Vertex)];
    let convert = |buffer, format| {
        VertexBuffers::new(VertexLayout::new(
            &buffers,
            &[VertexAttribute::new(7, buffer, format, 0)],
        ))
    };
    let error = convert(0, Format::R8G8B8_UNORM).unwrap_err();
    assert!(
        matches!(error, Error::VertexFormat { location: 7, format: Format::R8G8B8_UNORM, .. }),
        "{error:?}"
    );
    let error = convert(1, Format::R32_UINT).unwrap_err();
    assert!(matches!(error, Error::VertexBuffer { location: 7, .. }), "{error:?}");
}
