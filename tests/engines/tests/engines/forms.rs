//! One struct in several layouts.

use headless::{Gpu, Result};
use shader_engine_tests::forms::lighting::copy_comp::{self, LightInSource, LightInTight};
use shader_engine_tests::forms::lighting::light::{Falloff, Light, Tag};
use shader_engine_tests::forms::list_comp;
use shader_engine_tests::two_types::{a_comp, b_comp, cull};

use crate::dispatch;

const LIGHT: Light = Light {
    colour: [1.0, 2.0, 3.0],
    weights: [4.0, 5.0, 6.0],
    basis: [[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]],
    falloffs: [
        Falloff { near: 13.0, far: [14.0, 15.0] },
        Falloff { near: 16.0, far: [17.0, 18.0] },
    ],
};

#[test]
fn one_shaders_struct_goes_into_the_others_push_constants() {
    let view = [[1.0, 2.0, 3.0, 4.0]; 4];
    let first = a_comp::Cull::new(view, 5);
    let push = b_comp::Push::new(first.into(), 0.5);
    assert_eq!((push.cull.view, push.cull.count), (view, 5));
    assert_ne!(size_of_val(&first), size_of_val(&push.cull));
    assert_eq!(a_comp::Cull::from(push.cull), first);
    assert_eq!(cull::Cull::from(first), cull::Cull { view, count: 5 });
}

#[test]
fn every_number_keeps_its_meaning_in_every_form() {
    let tight = LightInTight::from(LIGHT);
    let in_order =
        [1, 2, 3, 4, 5, 6, 7, 9, 11, 8, 10, 12, 13, 14, 15, 16, 17, 18].map(|it| it as f32);
    assert_eq!(bytemuck::cast::<_, [f32; 18]>(tight), in_order);
    let listed = list_comp::Light::from(LightInSource::from(tight));
    assert_eq!((listed.basis, listed.falloffs[1].far), (LIGHT.basis, [17.0, 18.0]));
    assert_eq!(Light::from(listed), LIGHT);
    assert_eq!(Light::default().weights, [0.0; 3]);
    // With one form, the header's struct is that form.
    let _: list_comp::Tag = Tag::new(1);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_conversion_does_what_the_shader_does() -> Result {
    let gpu = Gpu::with_validation(&[copy_comp::SHADER])?;
    let (source, tight) = (LightInSource::from(LIGHT), gpu.buffer(&[LightInTight::default()])?);
    let set = copy_comp::Set0 {
        source: gpu.buffer(&[source])?.handle.into(),
        tight: tight.handle.into(),
    };
    dispatch(&gpu, copy_comp::SHADER, &set)?;
    assert_eq!(tight.read::<LightInTight>(), [source.into()]);
    gpu.finish()
}
