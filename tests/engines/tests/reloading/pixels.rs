//! Everyday edits on ash, with validation.

use std::sync::Arc;

use ash::vk;
use headless::{Gpu, Picture, Result, Target};
use shader_engine_tests::live::discard_frag;
use shader_engine_tests::live::pipelines::{plain, shared};
use shader_engine_tests::live::sets::frame;
use shader_reload::{Reloadable, Reloader};
use shader_runtime::ash_038::{
    AllocatedSet, Ash, CombinedImageSampler, PipelineLayout, ShaderModules, VertexInput,
};
use shader_runtime::{DescriptorSet, Layout, OwnedLayout, Shader, Stages};

use crate::{Editor, assert_says};

const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
const TINT: [f32; 4] = [1.0, 0.8, 0.4, 1.0];
const LAST_LINE: &str = "    color = ";

/// A pipeline with its one set.
struct Scene<'g> {
    gpu: &'g Gpu,
    layout: Arc<PipelineLayout>,
    set: AllocatedSet,
    pipeline: Reloadable<vk::Pipeline, Gpu>,
}

impl<'g> Scene<'g> {
    fn new(
        gpu: &'g Gpu,
        reloader: &Reloader,
        (stages, layout): (&'static [Shader], Layout),
        contents: &impl DescriptorSet<Ash>,
    ) -> Result<Self> {
        // SAFETY: all handles are the device's, and validation would tell of any other fault.
        unsafe {
            let layout = Arc::new(PipelineLayout::new(&gpu.device, layout)?);
            let (pool, doomed, own) =
                (layout.create_pool(&gpu.device, 1)?, layout.clone(), layout.clone());
            gpu.defer(move |device| {
                device.destroy_descriptor_pool(pool, None);
                doomed.destroy(device);
            });
            let pipeline = Reloadable::new(reloader, stages, gpu, move |gpu, reloader| {
                let modules = ShaderModules::with_code(&gpu.device, reloader.code(stages))?;
                gpu.graphics_pipeline(&modules, &own, &VertexInput::default())
            })?;
            Ok(Self { gpu, set: layout.create_set(&gpu.device, pool, contents)?, layout, pipeline })
        }
    }

    fn pixel(&mut self, reloader: &Reloader) -> Result<[u8; 3]> {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        // SAFETY: as above, and the device is idle between pictures.
        let picture = unsafe {
            self.pipeline
                .update(reloader, gpu)?
                .into_iter()
                .for_each(|old| gpu.destroy_pipeline(old));
            Target::new(gpu, [8, 8])?.draw([0.0, 0.0, 1.0, 1.0], |commands| {
                device.cmd_bind_pipeline(commands, GRAPHICS, *self.pipeline);
                self.layout.bind(device, commands, GRAPHICS, self.set, &[])?;
                let push = shared::Push { index: 1, gain: 0.25 };
                let (layout, stages) = (self.layout.handle(), vk::ShaderStageFlags::ALL);
                device.cmd_push_constants(commands, layout, stages, 0, bytemuck::bytes_of(&push));
                device.cmd_draw(commands, 3, 1, 0, 0);
                Ok(())
            })?
        };
        let [red, green, blue, _] = picture.pixel(4, 4);
        Ok([red, green, blue])
    }
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays, and the validation layers"]
fn everyday_edits_show_in_the_pixels() -> Result {
    let mut editor = Editor::new("live", shared::STAGES, Reloader::builder());
    // `discard.frag` brings the feature that `discard` needs in Vulkan 1.3.
    let gpu = Gpu::with_validation(&[shared::STAGES, &[discard_frag::SHADER]].concat())?;
    let texture = |color: [u8; 4]| -> Result<_> {
        let image = gpu.texture(&Picture::from_fn([1, 1], |_, _| color))?;
        Ok(CombinedImageSampler::new(image.view, gpu.sampler(vk::Filter::NEAREST)?))
    };
    let textures =
        [texture([255, 0, 0, 255])?, texture([255, 255, 0, 255])?, texture([0, 255, 255, 255])?];
    let block = gpu.buffer(&[frame::Frame::new(TINT, 0.5)])?.handle;
    let levels = gpu.buffer(&[frame::Levels { half_level: 0.6 }])?.handle.into();
    let contents = frame::Set { frame: block.into(), textures: &textures, levels };
    let mut scene =
        Scene::new(&gpu, &editor.reloader, (shared::STAGES, shared::LAYOUT), &contents)?;
    assert_eq!(scene.pixel(&editor.reloader)?, [255, 204, 0]);

    let printf = "#extension GL_EXT_debug_printf : require";
    let look_up = "texture(textures[index], vec2(0.5))";
    for (lines, change, expected) in [
        (
            printf,
            (LAST_LINE, "debugPrintfEXT(\"%f\", level); texel.r = 0.2; color = "),
            [51, 204, 0],
        ),
        ("", (look_up, "vec4(1)"), [255, 204, 102]),
        ("", ("textures[index]", "textures[2]"), [0, 204, 102]),
    ] {
        assert_says(&editor.edit("shared.frag", lines, change), "reloaded shared.frag");
        assert_eq!(scene.pixel(&editor.reloader)?, expected, "{change:?}");
    }

    let subgroups = "#extension GL_KHR_shader_subgroup_arithmetic : require";
    let batch = editor.edit("shared.frag", subgroups, (look_up, "vec4(subgroupMax(level * 0.2))"));
    assert_says(&batch, "shared.frag now needs subgroup operations in the Fragment stage");
    assert_eq!(scene.pixel(&editor.reloader)?, [0, 204, 102]);
    editor.reloader.set_device(&gpu.features);
    assert_says(&editor.next(), "reloaded shared.frag");
    assert_eq!(scene.pixel(&editor.reloader)?, [51, 41, 20]);

    let batch = editor.edit("shared.frag", "", (LAST_LINE, "if (level > 0.5) discard; color = "));
    assert_says(&batch, "reloaded shared.frag");
    assert_eq!(scene.pixel(&editor.reloader)?, [0, 0, 255]);

    // The driver has doubles, but they are not turned on.
    let batch = editor.edit("shared.frag", "", (look_up, "vec4(sqrt(double(level)))"));
    assert_says(&batch, "shared.frag now needs shaderFloat64");
    assert_eq!(scene.pixel(&editor.reloader)?, [0, 0, 255]);

    assert_says(
        &editor.edit("frame.glsl", "", ("vec4 tint;", "vec4 shade;")),
        "kept the last good",
    );
    assert_says(
        &editor.edit("shared.frag", "", ("frame.tint.rgb", "frame.shade.bgr")),
        "reloaded shared.frag",
    );
    assert_eq!(scene.pixel(&editor.reloader)?, [102, 204, 0]);

    let block = "layout(binding = 0) uniform Frame { vec4 shade; float dim; } frame;";
    let batch = editor.edit("shared.vert", block, ("1.0;", "frame.dim * 0.4;"));
    assert_says(&batch, "reloaded shared.vert");
    assert_eq!(scene.pixel(&editor.reloader)?, [20, 41, 0]);
    let writable = "layout(binding = 2) buffer Levels { float half_level; } levels;";
    let reading = ("1.0;", "levels.half_level;");
    assert_says(
        &editor.edit("shared.vert", writable, reading),
        "needs vertexPipelineStoresAndAtomics",
    );
    let read_only = writable.replace("buffer", "readonly buffer");
    assert_says(&editor.edit("shared.vert", &read_only, reading), "reloaded shared.vert");
    assert_eq!(scene.pixel(&editor.reloader)?, [61, 122, 0]);
    let push = "layout(push_constant) uniform Push { uint index; float gain; };";
    assert_says(&editor.edit("shared.vert", push, ("1.0;", "gain * 2.0;")), "reloaded shared.vert");
    assert_eq!(scene.pixel(&editor.reloader)?, [51, 102, 0]);
    drop(scene);
    gpu.finish()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn another_stage_may_read_what_the_programs_own_layout_shows_it() -> Result {
    let mut editor = Editor::new("live", plain::STAGES, Reloader::builder());
    let gpu = Gpu::with_validation(plain::STAGES)?;
    let (mut layout, mut wider) = (OwnedLayout::from(plain::LAYOUT), OwnedLayout::default());
    wider.add(plain::bindings::PAINT.with_stages(Stages::ALL))?;
    layout.replace_set(wider.layout().set(0));
    let contents =
        plain::Set0 { paint: gpu.buffer(&[plain::Paint::new(TINT, 0.2)])?.handle.into() };
    let mut scene =
        Scene::new(&gpu, &editor.reloader, (plain::STAGES, layout.layout()), &contents)?;

    let paint = "layout(binding = 0) uniform Paint { vec4 tint; float dim; } paint;";
    assert_says(&editor.edit("plain.vert", paint, ("1.0;", "paint.dim;")), "its layout hides");
    assert_eq!(scene.pixel(&editor.reloader)?, [255, 204, 102]);
    editor.reloader.add_layout(plain::STAGES, &layout);
    assert_says(&editor.next(), "reloaded plain.vert");
    assert_eq!(scene.pixel(&editor.reloader)?, [51, 41, 20]);
    drop(scene);
    gpu.finish()
}
