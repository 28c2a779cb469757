//! Layouts that are merged at build time, and the same at run time.

use generated_cases::shaders::{cases, own, pipelines};
use shader_runtime::{
    Binding, DescriptorKind, LayoutError, OwnedLayout, PushConstantRange, PushConstants, Stage,
    Stages,
};

use crate::api::{buffer, writes};
use crate::same;

fn range(stages: Stages, offset: u32, size: u32) -> PushConstantRange {
    PushConstantRange { stages, offset, size }
}

#[test]
fn push_constant_ranges() {
    use cases::push_constant_ranges::{shader_frag, shader_vert};
    layout!(shader_vert::Push, 12, shift: 0, zoom: 8);
    layout!(shader_frag::Paint, 32, opacity: 0, ink: 20);
    assert_eq!((shader_vert::Place::OFFSET, shader_frag::Push::OFFSET), (0, 12));
    let ranges = [range(Stages::VERTEX, 0, 12), range(Stages::FRAGMENT, 12, 32)];
    assert_eq!(pipelines::push::LAYOUT.push_constant_ranges(), ranges);
    assert_eq!(pipelines::push::STAGES, [shader_vert::SHADER, shader_frag::SHADER]);
    assert_eq!(pipelines::push::PIPELINE.stage(Stage::Fragment), Some(shader_frag::SHADER));
}

#[test]
fn same_block_name_across_stages() {
    use cases::same_block_name_across_stages::{shader_frag as frag, shader_vert as vert};
    use pipelines::scene;
    layout!(scene::Scene, 32, lamp: 0, time: 16);
    layout!(scene::Lamp, 16, place: 0, reach: 12);
    layout!(vert::Params, 64, to_clip: 0);
    layout!(frag::Params, 16, paint: 0);
    assert!(same::<vert::Scene, frag::Scene>() && same::<vert::Lamp, frag::Lamp>());
    let stages: Vec<Stages> = scene::LAYOUT.bindings().iter().map(Binding::stages).collect();
    assert_eq!(stages, [Stages::VERTEX | Stages::FRAGMENT, Stages::VERTEX, Stages::FRAGMENT]);
    let set =
        scene::Set1 { params: buffer::<vert::Params>("a"), params_: buffer::<frag::Params>("b") };
    assert_eq!(writes(&set), ["0 uniform_buffers a", "1 uniform_buffers b"]);
}

#[test]
fn shaders_of_one_stage_share_a_range() {
    let layout = pipelines::rays::LAYOUT;
    let (generation, miss) = (Stages::RAY_GENERATION, Stages::MISS);
    assert_eq!(layout.push_constant_ranges(), [range(generation, 0, 32), range(miss, 16, 28)]);
    let calls: Vec<_> = layout.push_calls(0, size_of::<own::rays_rgen::Push>() as u32).collect();
    assert_eq!(calls, [range(generation, 0, 16), range(generation | miss, 16, 16)]);
    assert_eq!(writes(&pipelines::rays::Set0 { world: "w" }), ["0 acceleration_structures w"]);
    layout!(own::rays_rgen::Record, 4, reach: 0);
}

#[test]
fn the_merge_at_run_time_is_the_same() {
    use pipelines::*;
    let plain = [push::PIPELINE, scene::PIPELINE, bloom::PIPELINE, rays::PIPELINE];
    for pipeline in plain.into_iter().chain(lit::Variant::ALL.iter().map(|key| key.pipeline())) {
        let merged = OwnedLayout::merge(pipeline.stages()).unwrap();
        assert_eq!(merged.layout(), pipeline.layout(), "{}", pipeline.name());
    }
}

#[test]
fn a_conflict_at_run_time_names_both_shaders() {
    let shaders = [own::hinted_frag::SHADER, own::rays_rgen::SHADER];
    let error = OwnedLayout::merge(shaders).unwrap_err();
    let LayoutError::Conflict { set: 0, binding: 0, shaders: names, kinds, .. } = error else {
        panic!("{error:?}");
    };
    assert_eq!(names, shaders.map(|shader| shader.name()));
    assert_eq!(kinds, [DescriptorKind::UniformBuffer, DescriptorKind::AccelerationStructure]);
}

#[test]
fn hints_can_be_given_at_run_time() {
    use pipelines::scene::{LAYOUT, bindings::SCENE};
    let mut layout = OwnedLayout::from(LAYOUT);
    layout.change(SCENE, Binding::with_dynamic_offset).unwrap();
    let types = layout.layout().bindings().iter().map(|binding| binding.descriptor_type().unwrap());
    assert_eq!(types.collect::<Vec<_>>(), [8, 6, 6]);
    let absent = own::hinted_frag::bindings::DEPTH;
    let error = layout.change(absent, |it| it).unwrap_err();
    assert!(matches!(error, LayoutError::NotInLayout { binding: "depth", .. }), "{error:?}");
}
