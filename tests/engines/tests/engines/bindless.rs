//! Arrays that the source leaves open.

use shader_engine_tests::{shared, two_stages, unused};
use shader_runtime::{Binding, OwnedLayout, Stages};

#[test]
fn an_array_is_runtime_sized_if_another_stage_says_so() {
    use two_stages::{a_frag, a_vert, pipelines::p};
    for textures in [p::bindings::TEXTURES, a_vert::bindings::TEXTURES] {
        assert!(textures.is_runtime_sized() && textures.count().is_none());
    }
    assert_eq!(p::bindings::TEXTURES.stages(), Stages::VERTEX | Stages::FRAGMENT);
    assert_eq!(OwnedLayout::merge([a_vert::SHADER, a_frag::SHADER]).unwrap().layout(), p::LAYOUT);
}

#[test]
fn an_array_is_runtime_sized_if_it_has_a_capacity() {
    let textures = unused::a_comp::bindings::TEXTURES;
    assert_eq!((textures.is_runtime_sized(), textures.count()), (true, Some(1024)));
}

#[test]
fn a_pattern_gives_each_resource_the_hints_that_fit_it() {
    let hints = |it: &Binding| (it.name(), it.is_dynamic(), it.count());
    let found = Vec::from_iter(shared::not_at_all_comp::SHADER.bindings().iter().map(hints));
    let expected =
        [("frame_dyn", true, 1), ("Results", false, 1), ("terms", false, 8), ("Own", false, 1)];
    assert_eq!(found, expected.map(|(name, dynamic, count)| (name, dynamic, Some(count))));
}
