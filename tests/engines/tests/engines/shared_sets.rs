//! One set in many pipelines, on ash.

use headless::{Gpu, Result, Target};
use shader_engine_tests::shared::sets::{bindless, frame};
use shader_engine_tests::shared::{
    self, by_constant_comp, by_variable_comp, matched_comp, not_at_all_comp,
};
use shader_engine_tests::{declared, unshared};
use shader_runtime::ash_038::{Ash, Error, ShaderModules, VertexInput};
use shader_runtime::{OwnedLayout, Pipeline, PushConstantRange, Stages};

use crate::{COMPUTE, GRAPHICS, layout_and_pool};

#[test]
fn every_shader_has_the_type_and_the_layout_of_the_set() {
    let _: fn(frame::Set<Ash>) -> (by_variable_comp::Set0<Ash>,) = |set| (set,);
    let _: fn(frame::Set<Ash>) -> (matched_comp::Set0<Ash>,) = |set| (set,);
    let _: fn(bindless::Set1<Ash>) -> (not_at_all_comp::Set1<Ash>,) = |set| (set,);
    let _: fn(frame::Frame) -> (by_constant_comp::Frame, shared::common::globals::Frame) =
        |it| (it, it);
    let range = PushConstantRange { stages: Stages::ALL, offset: 0, size: 64 };
    for shader in shared::ALL {
        assert_eq!(shader.layout().set(0), frame::LAYOUT, "{shader:?}");
        assert_eq!(shader.layout().push_constant_ranges(), [range]);
        assert_eq!(OwnedLayout::merge([shader]).unwrap().layout(), shader.layout());
    }
    assert_eq!(by_constant_comp::SHADER.layout().set(1), bindless::LAYOUT);
    assert_eq!(matched_comp::SHADER.layout().set(1).bindings(), []);
    assert!(bindless::bindings::TERMS.is_runtime_sized());
    assert_eq!(by_constant_comp::SHADER.push_constant_range().map(|it| it.size), Some(4));
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays, and the validation layers"]
fn sets_that_are_bound_once_serve_every_pipeline() -> Result {
    let gpu = Gpu::with_validation(shared::ALL)?;
    let (device, results, copy) = (&gpu.device, gpu.buffer(&[0_u32; 3])?, gpu.buffer(&[0_u32])?);
    let mut frames = [frame::Frame::new(0); 17];
    frames[16].base = 1000;
    let frame = frame::Set {
        frame_dyn: gpu.buffer(&frames)?.handle.into(),
        results: results.handle.into(),
    };
    let terms =
        [1, 20, 300].map(|it| gpu.buffer(&[bindless::Term::new(it)]).unwrap().handle.into());
    // SAFETY: the device was made for these shaders, and each pipeline has its shader's layout.
    gpu.run(|commands| unsafe {
        let (globals, pool) = layout_and_pool(&gpu, by_variable_comp::SHADER.layout())?;
        globals.bind(
            device,
            commands,
            COMPUTE,
            globals.create_set(device, pool, &frame)?,
            &[256],
        )?;
        let set = globals.create_set(device, pool, &bindless::Set { terms: &terms })?;
        globals.bind(device, commands, COMPUTE, set, &[])?;
        let switch_to = |shader: shader_runtime::Shader| -> Result<_> {
            let (layout, pool) = layout_and_pool(&gpu, shader.layout())?;
            let pipeline = gpu.compute_pipeline(&ShaderModules::new(device, [shader])?, layout)?;
            device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            Ok((layout, pool))
        };

        let (layout, _) = switch_to(by_variable_comp::SHADER)?;
        let refused = layout.push(device, commands, &by_constant_comp::Push { factor: 1.0 });
        assert!(matches!(refused, Err(Error::OtherPushConstants { .. })), "{refused:?}");
        layout.push(device, commands, &by_variable_comp::Push { index: 1 })?;
        device.cmd_dispatch(commands, 1, 1, 1);

        let (layout, _) = switch_to(by_constant_comp::SHADER)?;
        layout.push(device, commands, &by_constant_comp::Push { factor: 0.5 })?;
        device.cmd_dispatch(commands, 1, 1, 1);

        let (layout, pool) = switch_to(not_at_all_comp::SHADER)?;
        let own = not_at_all_comp::Set2 { own: gpu.buffer(&[7_u32])?.handle.into() };
        layout.bind(device, commands, COMPUTE, layout.create_set(device, pool, &own)?, &[])?;
        device.cmd_dispatch(commands, 1, 1, 1);

        let (layout, pool) = switch_to(matched_comp::SHADER)?;
        let own = matched_comp::Set2 { copy: copy.handle.into() };
        layout.bind(device, commands, COMPUTE, layout.create_set(device, pool, &own)?, &[])?;
        device.cmd_dispatch(commands, 1, 1, 1);
        Ok(())
    })?;
    assert_eq!((results.read::<u32>(), copy.read::<u32>()), (vec![1020, 150, 7], vec![1000]));
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_declared_set_binds_in_both_pipelines() -> Result {
    use declared::pipelines::{a, b};
    let gpu = Gpu::with_validation(declared::ALL)?;
    let device = &gpu.device;
    let frame = declared::sets::frame::Set {
        frame: gpu.buffer(&[[0.0_f32, 0.0, 0.0, 1.0]])?.handle.into(),
    };
    let (first, pool) = layout_and_pool(&gpu, a::LAYOUT)?;
    // SAFETY: the device was made for these shaders, and each pipeline has its own layout.
    Target::new(&gpu, [4, 4])?.draw([0.0; 4], |commands| unsafe {
        let set = first.create_set(device, pool, &frame)?;
        let prepare = |of: Pipeline| -> Result<_> {
            let ((layout, _), modules) =
                (layout_and_pool(&gpu, of.layout())?, ShaderModules::new(device, of.stages())?);
            device.cmd_bind_pipeline(
                commands,
                GRAPHICS,
                gpu.graphics_pipeline(&modules, layout, &VertexInput::default())?,
            );
            layout.bind(device, commands, GRAPHICS, set, &[])?;
            Ok(layout)
        };
        prepare(a::PIPELINE)?;
        device.cmd_draw(commands, 3, 1, 0, 0);
        let layout = prepare(b::PIPELINE)?;
        let refused = layout.push(device, commands, &declared::other_comp::Push { n: 1 });
        assert!(matches!(refused, Err(Error::OtherPushConstants { .. })), "{refused:?}");
        layout.push(device, commands, &b::Push { k: [1.0; 4] })?;
        device.cmd_draw(commands, 3, 1, 0, 0);
        Ok(())
    })?;
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn another_layouts_set_or_push_constants_are_our_error() -> Result {
    use unshared::pipelines::{a, b};
    let gpu = Gpu::with_validation(unshared::ALL)?;
    let device = &gpu.device;
    let ((first, pool), (second, _)) =
        (layout_and_pool(&gpu, a::LAYOUT)?, layout_and_pool(&gpu, b::LAYOUT)?);
    // SAFETY: all handles are the device's.
    gpu.run(|commands| unsafe {
        let set = first.allocate_set(device, pool, 0)?;
        let error = second.bind(device, commands, GRAPHICS, set, &[]).unwrap_err();
        assert!(
            matches!(error, Error::OtherLayout { set: 0, .. })
                && error.to_string().contains("`sets`")
        );
        let refused = second.push(device, commands, &unshared::other_comp::Push { n: 1 });
        assert!(matches!(refused, Err(Error::OtherPushConstants { .. })), "{refused:?}");
        // A layout that is defined alike is as good as the set's own.
        Ok(layout_and_pool(&gpu, a::LAYOUT)?.0.bind(device, commands, GRAPHICS, set, &[])?)
    })?;
    gpu.finish()
}
