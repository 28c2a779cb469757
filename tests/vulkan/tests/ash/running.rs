//! Resources and constants reach the shaders, and the validation layers say nothing.

use ash::vk;
use headless::{Gpu, Picture, Result, Target};
use shader_runtime::ash_038::*;
use shader_runtime::{Binding, OwnedLayout, Stage};

use crate::shaders::pipelines::overlap;
use crate::shaders::{overlap_frag, overlap_vert, resources_comp, specialized_comp};

const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn every_kind_of_resource_reaches_the_shader() -> Result {
    use resources_comp::{Params, SHADER, Set0, Set2, Term, bindings};
    let gpu = Gpu::with_validation(&[SHADER])?;
    let device = &gpu.device;
    let (nearest, linear) = (gpu.sampler(vk::Filter::NEAREST)?, gpu.sampler(vk::Filter::LINEAR)?);
    let ramp =
        |top: u8| gpu.texture(&Picture::from_fn([2, 1], |x, _| [top * x as u8; 4])).unwrap().view;
    // 256 bytes apart, which every device allows as an offset.
    let mut params = [Params::default(); 17];
    (params[0], params[16]) = (Params::new(0, 100), Params::new(1, 101));
    let (results, copies) = (gpu.buffer(&[0_u32; 8])?, gpu.buffer(&[0_u32])?);
    let picture = gpu.storage_image([1, 1])?;

    // SAFETY: the device was made for this shader, and is idle when anything is destroyed.
    unsafe {
        let view = |buffer| {
            let info = vk::BufferViewCreateInfo::default().buffer(buffer).range(vk::WHOLE_SIZE);
            let view = device.create_buffer_view(&info.format(vk::Format::R32_UINT), None).unwrap();
            gpu.defer(move |device| device.destroy_buffer_view(view, None));
            view
        };
        let buffers = Set0 {
            params: gpu.buffer(&params)?.handle.into(),
            results: results.handle.into(),
            terms: [4, 2].map(|value| gpu.buffer(&[Term::new(value)]).unwrap().handle.into()),
            floats: gpu.buffer(&[30, 3.0_f32.to_bits()])?.handle.into(),
        };
        let images = Set2 {
            layers: [40, 80].map(|top| SampledImage::new(ramp(top))),
            // `nearest` has no field, and this one gives way to the sampler stated at the call.
            chosen: nearest,
            baked: SampledImage::new(ramp(120)),
            paired: CombinedImageSampler::new(ramp(160), nearest),
            texels: view(gpu.buffer(&[5_u32, 6])?.handle),
            copies: view(copies.handle),
            picture: StorageImage::new(picture.view),
        };
        let options = LayoutOptions::new()
            .immutable_samplers(bindings::NEAREST, &[nearest])
            .immutable_samplers(bindings::CHOSEN, &[linear])
            .immutable_samplers(bindings::BAKED, &[linear]);
        let layout = PipelineLayout::with_options(device, SHADER.layout(), &options)?;
        assert_eq!(layout.set_layouts().len(), 3);
        let pipeline = gpu.compute_pipeline(&ShaderModules::new(device, [SHADER])?, &layout)?;
        let pool = layout.create_pool(device, 1)?;
        let buffers = layout.create_set(device, pool, &buffers)?;
        let images = layout.create_set(device, pool, &images)?;

        let buffer = gpu.buffer(&[Term::new(7)])?.handle;
        let term = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = layout.element_write(buffers, bindings::TERMS, 1)?;
        device.update_descriptor_sets(&[write.buffer_info(&term)], &[]);
        assert!(layout.element_write(buffers, bindings::TERMS, 2).is_err());

        gpu.run(|commands| {
            let refused = layout.bind(device, commands, COMPUTE, buffers, &[]);
            assert!(
                matches!(refused, Err(Error::DynamicOffsets { expected: 1, found: 0, .. })),
                "{refused:?}"
            );
            device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            layout.bind(device, commands, COMPUTE, images, &[])?;
            for offset in [0, 256] {
                layout.bind(device, commands, COMPUTE, buffers, &[offset])?;
                device.cmd_dispatch(commands, 1, 1, 1);
                gpu.barrier(commands);
            }
            Ok(())
        })?;
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    assert_eq!(results.read::<u32>(), [100, 101, 47, 33, 40, 60, 90, 160]);
    assert_eq!(copies.read::<u32>(), [6]);
    assert_eq!(gpu.download(picture)?.pixel(0, 0), [255, 0, 51, 255]);
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn specialization_sets_values_counts_and_the_workgroup_size() -> Result {
    use specialized_comp::{SHADER, Set0, Specialization, Term};
    let gpu = Gpu::with_validation(&[SHADER])?;
    let device = &gpu.device;
    let values = Specialization {
        negate: true,
        bias: 1000 << 32,
        count: 2,
        scale: 2.0,
        workgroup_size_x: 3,
    };
    let mut owned = OwnedLayout::from(SHADER.layout());
    owned.specialize(&values)?;
    let results = gpu.buffer(&[[0; 2]; 7])?;
    let terms = [1, 10, 100].map(|value| gpu.buffer(&[Term::new(value)]).unwrap().handle.into());

    // SAFETY: the device was made for this shader, and is idle when anything is destroyed.
    unsafe {
        let stray = ShaderModules::new(device, [SHADER])?.specialize(Stage::Vertex, &values);
        assert!(matches!(stray.err(), Some(Error::Specialization { stage: Stage::Vertex, .. })));
        let modules = ShaderModules::new(device, [SHADER])?.specialize(Stage::Compute, &values)?;
        let layout = PipelineLayout::new(device, &owned)?;
        let pipeline = gpu.compute_pipeline(&modules, &layout)?;
        let pool = layout.create_pool(device, 1)?;
        let set = Set0 { results: results.handle.into(), terms: &terms };
        let set = layout.create_set(device, pool, &set)?;
        gpu.run(|commands| {
            let refused = layout.push(device, commands, &overlap_vert::Push::default());
            assert!(matches!(refused, Err(Error::PushConstants { .. })));
            device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            layout.bind(device, commands, COMPUTE, set, &[])?;
            let [x, y, z] = SHADER.specialized_dispatch_count([5, 1, 1], &values);
            device.cmd_dispatch(commands, x, y, z);
            Ok(())
        })?;
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    let (first, second) = ([-1222, 0], [-1222, 1]);
    assert_eq!(results.read::<[i32; 2]>(), [first, first, first, second, second, second, [0, 0]]);
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn stages_merged_at_run_time_share_a_set_and_overlap_their_push_constants() -> Result {
    let gpu = Gpu::with_validation(overlap::STAGES)?;
    let device = &gpu.device;
    let mut merged = OwnedLayout::merge([overlap_vert::SHADER, overlap_frag::SHADER])?;
    assert_eq!(merged.layout(), overlap::LAYOUT);
    merged.change(overlap_frag::bindings::COVER, Binding::with_dynamic_offset)?;
    let mut covers = [overlap_frag::Cover::default(); 17];
    covers[16].alpha = 0.8;
    let vertex =
        overlap_vert::Set0 { size: gpu.buffer(&[overlap_vert::Size::new(4.0)])?.handle.into() };
    let fragment = overlap_frag::Set0 { cover: gpu.buffer(&covers)?.handle.into() };

    // SAFETY: the device was made for these shaders, and is idle when anything is destroyed.
    unsafe {
        let layout = PipelineLayout::new(device, &merged)?;
        let modules = ShaderModules::new(device, overlap::STAGES)?;
        let pipeline = gpu.graphics_pipeline(&modules, &layout, &VertexInput::default())?;
        let pool = layout.create_pool(device, 1)?;
        let error = layout.create_set(device, pool, &vertex).unwrap_err();
        assert!(matches!(error, Error::MissingField { binding: "cover", .. }), "{error:?}");
        let error = layout.allocate_set(device, pool, 1).unwrap_err();
        assert!(matches!(error, Error::NoSuchSet { set: 1, .. }), "{error:?}");
        let set = layout.allocate_set(device, pool, overlap_vert::bindings::SIZE.set())?;
        layout.write_set(device, set, &vertex)?;
        layout.write_set(device, set, &fragment)?;
        let picture = Target::new(&gpu, [2, 1])?.draw([0.0; 4], |commands| {
            device.cmd_bind_pipeline(commands, GRAPHICS, pipeline);
            layout.bind(device, commands, GRAPHICS, set, &[256])?;
            // Both stages read `green`, and the later push decides it for both.
            layout.push(device, commands, &overlap_vert::Push::new([0.0, -1.0], 1.0, 0.0))?;
            layout.push(device, commands, &overlap_frag::Push::new(0.2, 0.6))?;
            device.cmd_draw(commands, 3, 1, 0, 0);
            Ok(())
        })?;
        assert_eq!(picture.pixels(), [[0; 4], [255, 102, 153, 204]]);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    gpu.finish()
}
