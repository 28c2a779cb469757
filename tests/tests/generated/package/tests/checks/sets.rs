//! Set structs, and the bindings behind them.

use generated_cases::shaders::{cases, own};
use shader_runtime::{DescriptorSet, Dimension, Format, RuntimeArray, Scalar, Untyped};

use crate::api::{Api, buffer, writes};

#[test]
fn aliased_bindings() {
    use cases::aliased_bindings::shader_comp::{bindings::*, *};
    assert_eq!(SHADER.bindings(), [AS_WORDS, FLAT_MAPS]);
    assert_eq!((AS_WORDS, FLAT_MAPS), (AS_QUADS, CUBE_MAPS));
    assert_eq!((AsWords::STRIDE, AsQuads::STRIDE), (4, 16));
    assert!(AS_QUADS.is_writable() && CUBE_MAPS.is_runtime_sized());
    let shapes = [CUBE_MAPS, CUBE_MAPS.aliases()[0]].map(|it| it.image().unwrap().dimension);
    assert_eq!(shapes, [Dimension::Cube, Dimension::D2]);

    assert_eq!(writes(&Set0 { as_quads: buffer::<Untyped>("a") }), ["0 storage_buffers a"]);
    let label = String::from("borrowed");
    let maps = vec![(label.as_str(), "s"), ("b", "s")];
    assert_eq!(writes(&Set1 { cube_maps: &maps }), ["0 combined_image_samplers borrowed+s,b+s"]);
}

#[test]
fn empty_first_set() {
    use cases::empty_first_set::shader_frag::*;
    let sizes: Vec<usize> = SHADER.layout().sets().map(|set| set.bindings().len()).collect();
    assert_eq!(sizes, [0, 1, 1, 1]);
    assert!(writes(&Set0).is_empty());
    assert_eq!(<Set2<Api> as DescriptorSet<Api>>::LAYOUT, SHADER.layout().set(2));
    assert_eq!(writes(&Set1 { sun: buffer::<SunBlock>("a") }), ["0 uniform_buffers a"]);
    assert_eq!(writes(&Set3 { u_picture: ("a", "b") }), ["0 combined_image_samplers a+b"]);
    layout!(SunBlock, 16, u_sun_place: 0);
    layout!(TickBlock, 16, u_seconds: 0, u_style: 4);
    let inputs: Vec<_> = SHADER.inputs().iter().map(|it| (it.name(), it.location())).collect();
    assert_eq!(inputs, [("vFacing", 0), ("vPaint", 1), ("vSpot", 2)]);
    assert_eq!(SHADER.outputs()[0].format(), Format::R32G32B32A32_SFLOAT);
}

#[test]
fn hints_from_the_settings() {
    use own::hinted_frag::{Set0, bindings::*};
    assert_eq!((CAMERA.is_dynamic(), CAMERA.descriptor_type()), (true, Some(8)));
    assert_eq!((TEXTURES.count(), TEXTURES.is_runtime_sized()), (Some(4096), true));
    assert!(LINEAR.has_immutable_sampler() && LOOKUP.has_immutable_sampler());
    assert_eq!((DEPTH.filtering(), LOOKUP.filtering()), (Some(false), None));
    let set = Set0 {
        camera: buffer("a"),
        lookup: "b",
        depth: ("c", "d"),
        marks: ["e", "f"],
        below: "g",
        textures: &["h"],
    };
    let expected = [
        "0 uniform_buffers a",
        "2 sampled_images b",
        "3 combined_image_samplers c+d",
        "4 storage_images e,f",
        "5 input_attachments g",
        "6 sampled_images h",
    ];
    assert_eq!(writes(&set), expected);
}

#[test]
fn image_details() {
    use own::hinted_frag::bindings::*;
    let [depth, marks, below] = [DEPTH, MARKS, BELOW].map(|binding| binding.image().unwrap());
    assert!(depth.depth && depth.arrayed && !depth.multisampled && DEPTH.is_comparison());
    assert_eq!((marks.dimension, marks.sample_type), (Dimension::D3, Scalar::U32));
    assert_eq!((marks.format, depth.format), (Format::R16G16_UINT, Format::UNDEFINED));
    assert_eq!((MARKS.is_readable(), MARKS.is_writable(), MARKS.count()), (false, true, Some(2)));
    assert_eq!((below.multisampled, below.input_attachment_index), (true, Some(3)));
}
