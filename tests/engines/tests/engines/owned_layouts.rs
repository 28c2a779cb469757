//! Layouts that the program puts together.

use ash::vk;
use headless::{Gpu, Result};
use shader_engine_tests::permutations::offset_comp;
use shader_engine_tests::shared::{by_constant_comp, sets};
use shader_engine_tests::unshared::pipelines::{a, b};
use shader_runtime::ash_038::{Error, LayoutOptions, PipelineLayout, SetLayoutInfo, ShaderModules};
use shader_runtime::{Binding, DescriptorKind, Layout, LayoutError, OwnedLayout, Stages};

use crate::{COMPUTE, keep};

fn of(binding: Binding) -> OwnedLayout {
    let mut layout = OwnedLayout::default();
    layout.add(binding).unwrap();
    layout
}

#[test]
fn a_layout_is_checked_against_what_shaders_use() {
    let frame = |kind, stages| of(Binding::new("own", (0, 0), kind, stages));
    let refusal = |layout: OwnedLayout| layout.layout().check(a::STAGES).unwrap_err().to_string();
    assert_eq!(frame(DescriptorKind::UniformBuffer, Stages::ALL).layout().check(a::STAGES), Ok(()));
    assert_eq!(
        refusal(frame(DescriptorKind::UniformBuffer, Stages::VERTEX)),
        "a.frag needs `frame` at set 0, binding 0: 1 UniformBuffer for the Fragment stage. \
         The layout has 1 UniformBuffer for {Vertex}"
    );
    assert!(
        refusal(frame(DescriptorKind::StorageBuffer, Stages::ALL))
            .ends_with("1 StorageBuffer for ALL")
    );
    assert!(refusal(OwnedLayout::default()).ends_with("The layout has nothing there"));

    let mut layout = OwnedLayout::from(a::LAYOUT);
    assert!(matches!(
        layout.layout().check(b::STAGES),
        Err(LayoutError::PushRange { shader: "b.frag", .. })
    ));
    assert!(layout.set_push_range(Stages::FRAGMENT, 12).layout().check(b::STAGES).is_err());
    assert!(layout.set_push_range(Stages::VERTEX, 16).layout().check(b::STAGES).is_err());
    assert_eq!(layout.set_push_range(Stages::ALL, 16).layout().check(b::STAGES), Ok(()));
    assert!(matches!(layout.add(b::bindings::FRAME), Err(LayoutError::Taken { .. })));
}

#[test]
fn a_binding_that_a_shader_does_not_use_may_be_missing() {
    let (mut layout, shader) = (of(sets::frame::bindings::RESULTS), by_constant_comp::SHADER);
    layout.set_push_range(Stages::COMPUTE, 4);
    assert!(
        matches!(layout.layout().check([shader]), Err(LayoutError::Unserved { needed, .. }) if needed.name() == "terms")
    );
    assert_eq!(layout.replace_set(sets::bindless::LAYOUT).layout().check([shader]), Ok(()));
    assert_eq!(Layout::from(sets::bindless::LAYOUT).set_count(), 2);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_pipeline_takes_the_engines_set_layout_and_options() -> Result {
    let gpu = Gpu::with_validation(&[offset_comp::SHADER])?;
    let (device, results) = (&gpu.device, gpu.buffer(&[0])?);
    let nearest =
        Binding::new("nearest", (0, 7), DescriptorKind::Sampler, Stages::ALL).with_count(2);
    let mut owned = OwnedLayout::from(offset_comp::SHADER.layout());
    owned.add(nearest)?.set_push_range(Stages::ALL, 32).layout().check([offset_comp::SHADER])?;
    let elsewhere = |place| Binding::new("elsewhere", place, DescriptorKind::Sampler, Stages::ALL);
    let sampler = gpu.sampler(vk::Filter::NEAREST)?;
    let options = LayoutOptions::new()
        .immutable_samplers(nearest, &[sampler])
        // These are for other pipelines: this one has no such set, and a buffer at that binding.
        .immutable_samplers(elsewhere((3, 0)), &[sampler])
        .immutable_samplers(elsewhere((0, 0)), &[sampler])
        .set_flags(3, vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
    // SAFETY: the set layout is made from the same description, and outlives the pipeline layout.
    unsafe {
        let info = SetLayoutInfo::new(owned.layout().set(0), &options)?;
        let existing = device.create_descriptor_set_layout(&info.info(), None)?;
        gpu.defer(move |device| device.destroy_descriptor_set_layout(existing, None));
        let refused = PipelineLayout::with_set_layouts(device, &owned, &[existing; 2], &options);
        assert!(matches!(refused, Err(Error::NoSuchSet { set: 1, .. })));
        let layout =
            keep(&gpu, PipelineLayout::with_set_layouts(device, &owned, &[existing], &options)?);
        assert_eq!(layout.set_layouts(), [existing]);

        let pipeline =
            gpu.compute_pipeline(&ShaderModules::new(device, [offset_comp::SHADER])?, layout)?;
        let pool = layout.create_pool(device, 1)?;
        gpu.defer(move |device| device.destroy_descriptor_pool(pool, None));
        let set = layout.create_set(
            device,
            pool,
            &offset_comp::Set0 { results: results.handle.into() },
        )?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            layout.bind(device, commands, COMPUTE, set, &[])?;
            layout.push(device, commands, &by_constant_comp::Push { factor: 1.0 })?;
            device.cmd_dispatch(commands, 1, 1, 1);
            Ok(())
        })?;
    }
    assert_eq!(results.read::<i32>(), [1]);
    gpu.finish()
}
