//! Presets, a pipeline's own defines, and its one `Specialization`.

use headless::{Gpu, Result, Target};
use shader_engine_tests::permutations::pipelines::{
    self, blur, far, left, picked, plain, right, tinted,
};
use shader_engine_tests::permutations::{self, blur_comp, offset_comp};
use shader_runtime::ash_038::{Error, ShaderModules, VertexInput};

use crate::{GRAPHICS, dispatch, layout_and_pool};

#[test]
fn a_pipelines_label_has_its_variant() {
    let vertical = blur::Variant { preset: blur::Preset::Vertical, wide: true }.pipeline();
    assert_eq!((vertical.name(), vertical.variant()), ("blur", "preset=vertical WIDE=true"));
    assert_eq!(vertical, blur::vertical_wide::PIPELINE);
    let expected = [
        "blur (preset=horizontal WIDE=false)",
        "blur (preset=vertical WIDE=false)",
        "blur (preset=vertical WIDE=true)",
        "far",
        "left",
        "picked (preset=vertical WIDE=false)",
        "plain",
        "right",
        "tinted",
    ];
    assert_eq!(Vec::from_iter(pipelines::ALL.iter().map(|it| it.label())), expected);
    assert_eq!(
        (plain::STAGES, far::STAGES),
        (&[offset_comp::SHADER][..], &[far::stages::offset_comp::SHADER][..])
    );
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn each_computes_with_its_own_defines() -> Result {
    use blur_comp::{Preset, Variant};
    let gpu = Gpu::with_validation(permutations::ALL)?;
    for (shader, expected) in [
        (offset_comp::SHADER, 1),
        (far::STAGES[0], 101),
        (left::STAGES[0], -10),
        (right::STAGES[0], 10),
        (Variant { preset: Preset::Horizontal, wide: false }.shader(), 1),
        (Variant { preset: Preset::Vertical, wide: false }.shader(), 1010),
        (Variant { preset: Preset::Vertical, wide: true }.shader(), 2020),
        (picked::Variant::ALL[0].pipeline().stages()[0], 1010),
    ] {
        let results = gpu.buffer(&[0])?;
        dispatch(&gpu, shader, &offset_comp::Set0 { results: results.handle.into() })?;
        assert_eq!(results.read::<i32>(), [expected], "{shader:?}");
    }
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn one_specialization_gives_each_stage_its_own_constants() -> Result {
    let gpu = Gpu::with_validation(tinted::STAGES)?;
    let (device, (layout, _)) = (&gpu.device, layout_and_pool(&gpu, tinted::LAYOUT)?);
    let changed = tinted::Specialization {
        red: 0.4,
        blue: 100,
        gain: 2.0,
        bias_vertex: 0.5,
        bias_fragment: 0.1,
    };
    for (values, expected) in [(Default::default(), [0, 51, 0]), (changed, [204, 153, 200])] {
        // SAFETY: the device was made for these shaders, and the layout is their own.
        let picture = Target::new(&gpu, [4, 4])?.draw([0.0; 4], |commands| unsafe {
            let modules = ShaderModules::new(device, tinted::STAGES)?.specialize_all(&values)?;
            device.cmd_bind_pipeline(
                commands,
                GRAPHICS,
                gpu.graphics_pipeline(&modules, layout, &VertexInput::default())?,
            );
            device.cmd_draw(commands, 3, 1, 0, 0);
            Ok(())
        })?;
        picture.assert_pixel(1, 1, expected);
    }
    // SAFETY: as above.
    let refused =
        unsafe { ShaderModules::new(device, &tinted::STAGES[..1]) }?.specialize_all(&changed).err();
    assert!(matches!(refused, Some(Error::NoSuchConstant { constant: "BLUE", .. })));
    gpu.finish()
}
