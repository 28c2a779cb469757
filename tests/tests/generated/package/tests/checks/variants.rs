//! Typed keys, and what variants share.

use generated_cases::shaders::lit::{lit_frag, lit_vert};
use generated_cases::shaders::pipelines::lit;
use lit_frag::{Lights, Quality, Variant};

use crate::same;

#[test]
fn a_key_finds_its_shader() {
    const KEY: Variant = Variant { skinned: false, quality: Quality::High, lights: Lights::N4 };
    assert_eq!(const { KEY.shader() }, lit_frag::no_skinned_quality_high_lights_4::SHADER);
    assert_eq!(KEY.shader().variant(), "SKINNED=false QUALITY=HIGH LIGHTS=4");
    assert_eq!(Variant { quality: Quality::Low, ..KEY }.get(), None);
    assert_eq!((Variant::ALL.len(), Quality::ALL), (6, &[Quality::Low, Quality::High][..]));
    assert_eq!([4, 2].map(Lights::from_value), [Some(Lights::N4), None]);
    for key in Variant::ALL {
        assert_eq!(i64::from(key.shader().bindings()[1].block_size()), 16 * key.lights.value());
    }
}

#[test]
fn identical_words_are_stored_once() {
    let words =
        |skinned, quality| Variant { skinned, quality, lights: Lights::N1 }.shader().spirv();
    assert_eq!(words(false, Quality::Low).as_ptr(), words(true, Quality::Low).as_ptr());
    assert_ne!(words(false, Quality::Low), words(false, Quality::High));
}

#[test]
fn what_agrees_is_at_the_top_and_the_rest_is_apart() {
    assert!(
        same::<lit_frag::Camera, lit_vert::Camera>()
            && same::<lit_vert::Bones, lit_vert::skinned::Bones>()
    );
    assert_eq!(lit_vert::bindings::CAMERA, lit_vert::no_skinned::bindings::CAMERA);
    assert_eq!(crate::api::writes(&lit_vert::Set0 { camera: crate::api::buffer("a") }).len(), 1);
    layout!(lit_frag::skinned_quality_low_lights_1::Lights, 16);
    layout!(lit_frag::skinned_quality_high_lights_4::Lights, 64);
    layout!(lit_vert::no_skinned::Vertex, 12);
    layout!(lit_vert::skinned::Vertex, 16);
}

#[test]
fn a_pipeline_has_the_axes_of_all_its_stages() {
    let key = lit::Variant { skinned: true, quality: Quality::High, lights: Lights::N1 };
    let stages = [lit_vert::skinned::SHADER, lit_frag::skinned_quality_high_lights_1::SHADER];
    assert_eq!(key.pipeline().stages(), stages);
    let set_sizes = |key: lit::Variant| -> Vec<usize> {
        key.pipeline().layout().sets().map(|set| set.bindings().len()).collect()
    };
    assert_eq!(
        [set_sizes(key), set_sizes(lit::Variant { skinned: false, ..key })],
        [[1, 1, 1], [1, 0, 1]]
    );
    assert_eq!(lit::Variant { quality: Quality::Low, lights: Lights::N4, ..key }.get(), None);
    assert_eq!(lit::bindings::CAMERA.stages().iter().count(), 2);
}
