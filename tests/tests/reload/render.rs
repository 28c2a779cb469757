//! Edits as a graphics device sees them.

use headless::ash::vk;
use headless::{Gpu, Target};
use shader_runtime::__private::info;
use shader_runtime::ash_038::{PipelineLayout, ShaderModules, VertexInput};
use shader_runtime::{__private, Stage};

use crate::program::{Program, alone, assert_says, package};

const VERTEX: &str = "#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0, 1); }";

fn paint(members: &str, color: &str) -> String {
    let block = format!("layout(push_constant) uniform Paint {{ {members} }};");
    let main = format!("void main() {{ color = vec4(level * vec3({color}), 1); }}");
    format!("#version 450\n{block}\nlayout(location = 0) out vec4 color;\n{main}\n")
}

/// Draws with the SPIR-V that is being served, and with the layout of the build.
fn pixel(gpu: &Gpu, program: &Program) -> headless::Result<[u8; 4]> {
    static NO_WORDS: &__private::Words = &__private::Words::from_le(&[]);
    static BUILT: __private::Info = info("a.frag", Stage::Fragment).push(0, 4);
    let (device, stages) = (&gpu.device, ["a.vert", "a.frag"].map(|name| program.shader(name)));
    // SAFETY: the shaders need nothing of a device, and fit the layout. Validation would say if not.
    unsafe {
        let layout = PipelineLayout::new(device, __private::shader(NO_WORDS, &BUILT).layout())?;
        let modules = ShaderModules::with_code(device, program.reloader.code(stages))?;
        let pipeline = gpu.graphics_pipeline(&modules, &layout, &VertexInput::default())?;
        let picture = Target::new(gpu, [8, 8])?.draw([0.0; 4], |commands| {
            let (stage, level) = (vk::ShaderStageFlags::FRAGMENT, 0.8_f32.to_ne_bytes());
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_push_constants(commands, layout.handle(), stage, 0, &level);
            device.cmd_draw(commands, 3, 1, 0, 0);
            Ok(())
        });
        layout.destroy(device);
        Ok(picture?.pixel(4, 4))
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn pixels_follow_good_edits_and_outlast_bad_ones() {
    alone(|| {
        let project = package("pipelines = { a = ['a.vert', 'a.frag'] }");
        project
            .write("shaders/a.vert", VERTEX)
            .write("shaders/a.frag", paint("float level;", "1, 0, 0"));
        let mut program = Program::run(&project);
        let gpu = Gpu::with_validation(&[]).unwrap();
        assert_eq!(pixel(&gpu, &program).unwrap(), [204, 0, 0, 255]);

        program.save("a.frag", paint("float level;", "0, 1, 0"), "reloaded a.frag");
        assert_eq!(pixel(&gpu, &program).unwrap(), [0, 204, 0, 255]);

        program.save("a.frag", paint("float level;", "0, 0,"), "failed a.frag a.vert");
        assert_eq!(pixel(&gpu, &program).unwrap(), [0, 204, 0, 255]);

        let moved = paint("vec4 tint; float level;", "0, 0, 1");
        let batch = program.save("a.frag", moved, "rebuild a.frag a.vert");
        assert_says(&batch, "Paint.level moved from offset 0 to 16");
        assert_eq!(pixel(&gpu, &program).unwrap(), [0, 204, 0, 255]);

        program.save(
            "a.frag",
            paint("float level;", "0, 0, 1"),
            "reloaded a.frag, recovered a.vert",
        );
        assert_eq!(pixel(&gpu, &program).unwrap(), [0, 0, 204, 255]);
        gpu.finish().unwrap();
    });
}
