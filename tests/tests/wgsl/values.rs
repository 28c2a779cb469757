//! What the shaders compute: as SPIR-V on Vulkan, under validation, and as text on wgpu.

use std::mem::offset_of;

use headless::Gpu;
use headless::ash::vk;
use shader_macros::include_shader;
use shader_runtime::ash_038::{Ash, Buffer, PipelineLayout, ShaderModules};
use shader_runtime::bytemuck::pod_collect_to_vec;
use shader_runtime::wgpu_31::{self, Layouts, Overrides, Wgpu};
use shader_runtime::{Shader, Specialize};
use wgpu::BufferUsages;

const RESULTS: usize = 16;

/// A module for each target, and `SHADERS` with those for Vulkan first and the one for wgpu last.
macro_rules! for_each_target {
    ($name:ident = $file:literal $(, $($settings:tt)*)?) => {
        mod $name {
            use super::include_shader;
            include_shader!(pub mod new = $file, target = "vulkan1.3" $(, $($settings)*)?);
            include_shader!(pub mod old = $file, target = "vulkan1.1", debug-info = true $(, $($settings)*)?);
            include_shader!(pub mod fast = $file, optimize = "performance" $(, $($settings)*)?);
            include_shader!(pub mod text = $file, target = "wgpu" $(, $($settings)*)?);
            pub const SHADERS: [super::Shader; 4] = [new::SHADER, old::SHADER, fast::SHADER, text::SHADER];
        }
    };
}

for_each_target!(overrides = "tests/wgsl/shaders/overrides.wgsl");
for_each_target!(memory = "tests/wgsl/shaders/memory.wgsl");
for_each_target!(aligned = "tests/wgsl/shaders/aligned.wgsl");
for_each_target!(literals = "tests/wgsl/shaders/literals.wesl", defines = { TINY = "0x1p-2", ON = "true" });
for_each_target!(fancy = "tests/wgsl/shaders/imports.wesl", defines = { FANCY = true, PLAIN = false, COUNT = 6 });
for_each_target!(low = "tests/wgsl/shaders/imports.wesl", defines = { QUALITY = "LOW", COUNT = "1.5" });

fn on_vulkan(shader: Shader, values: &impl Specialize) -> headless::Result<Vec<f32>> {
    let gpu = Gpu::with_validation(&[shader])?;
    let buffer = gpu.buffer(&[0_f32; RESULTS])?;
    let (device, compute) = (&gpu.device, vk::PipelineBindPoint::COMPUTE);
    // SAFETY: the device was made for this shader, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, shader.layout())?;
        let modules = ShaderModules::new(device, [shader])?.specialize_all(values)?;
        let pipeline = gpu.compute_pipeline(&modules, &layout)?;
        let pool = layout.create_pool(device, 1)?;
        let set = memory::new::Set0::<Ash> { results: Buffer::new(buffer.handle) };
        let set = layout.create_set(device, pool, &set)?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, compute, pipeline);
            layout.bind(device, commands, compute, set, &[])?;
            device.cmd_dispatch(commands, 1, 1, 1);
            Ok(())
        })?;
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    let results = buffer.read();
    gpu.finish().map(|()| results)
}

fn on_wgpu(shader: Shader, values: &impl Specialize) -> headless::Result<Vec<f32>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let layouts = Layouts::new(&device, shader.layout())?;
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(layouts.pipeline_layout()),
        module: &device.create_shader_module(wgpu_31::module_descriptor(&shader)?),
        entry_point: Some(shader.entry_point()),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &Overrides::new(&shader, values).constants(),
            ..Default::default()
        },
        cache: None,
    });
    let [results, copy] = [
        BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        BufferUsages::MAP_READ | BufferUsages::COPY_DST,
    ]
    .map(|usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * RESULTS as u64,
            usage,
            mapped_at_creation: false,
        })
    });
    let set = memory::text::Set0::<Wgpu> { results: results.as_entire_buffer_binding() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &layouts.bind_group(&set)?, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&results, 0, &copy, 0, None);
    queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(pod_collect_to_vec(&copy.get_mapped_range(..)?))
}

#[track_caller]
fn assert_gives([vulkan @ .., text]: [Shader; 4], values: &impl Specialize, expected: &[f32]) {
    for (index, shader) in vulkan.into_iter().enumerate() {
        assert_eq!(
            on_vulkan(shader, values).unwrap()[..expected.len()],
            *expected,
            "Vulkan {index}"
        );
    }
    assert_eq!(on_wgpu(text, values).unwrap()[..expected.len()], *expected, "wgpu");
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn overrides_reach_code_sizes_and_all_that_follows_from_them() {
    use overrides::{SHADERS, new::Specialization};
    assert_gives(SHADERS, &(), &[101.5, 2.0, 1.5, 6.0, 303.0, 1.0]);
    assert_gives(SHADERS, &Specialization::default(), &[101.5, 2.0, 1.5, 6.0, 303.0, 1.0]);
    let values = Specialization { gain: 4.0, flip: false, side: 5 };
    assert_gives(SHADERS, &values, &[112.0, 9.0, 12.0, 30.0, 309.0, 20.0]);
    assert_gives(
        SHADERS,
        &Specialization { flip: true, ..values },
        &[112.0, 9.0, 12.0, 30.0, 311.0, -20.0],
    );
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn workgroup_memory_and_arithmetic_are_as_wgsl_defines_them() {
    assert_gives(memory::SHADERS, &(), &[3.0, 6.0, 9.0, 1.0, 7.0, -3.0]);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn imports_keep_their_meanings_and_defines_choose_branches() {
    assert_gives(fancy::SHADERS, &(), &[120.0, 30.0, 4.0, 1.0, 6.0]);
    assert_gives(low::SHADERS, &(), &[120.0, 30.0, 4.0, 2.0, 1.5]);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn numbers_mean_in_wesl_what_they_do_in_wgsl() {
    assert_gives(literals::SHADERS, &(), &[0.125, 0.5, 13.0, f32::MAX, 32.0, 0.25, 2.0]);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_members_alignment_carries_to_all_that_holds_its_struct() {
    use aligned::text::Outer;
    assert_eq!(
        [offset_of!(Outer, inner), offset_of!(Outer, middle), size_of::<Outer>()],
        [16, 48, 64]
    );
    let expected = [1.0, 2.0, 3.0, 4.0].map(|value| [value, 0.0, 0.0, 0.0]).concat();
    assert_gives(aligned::SHADERS, &(), &expected);
}

#[test]
fn wgpu_gets_the_authors_text_and_vulkan_none() {
    let source = wgpu_31::module_descriptor(&overrides::text::SHADER).unwrap().source;
    let wgpu::ShaderSource::Wgsl(text) = source else { panic!("{source:?}") };
    assert!(text.starts_with("@id(1) override gain = 0.5;\n@id(0) override flip"), "{text}");
    assert!(text.contains("    var scaled = gain * 3;\n") && !text.contains("//"), "{text}");
    let bytes = pod_collect_to_vec::<_, u8>(overrides::new::SHADER.spirv());
    assert!(!String::from_utf8_lossy(&bytes).contains("var scaled"));
}
