//! Sources in WGSL, whose text for wgpu comes with their words.

use shader_runtime::wgpu_31;

use crate::program::{Program, alone, package};

#[test]
fn an_edit_to_a_file_or_its_import_reaches_the_text_that_wgpu_gets() {
    alone(|| {
        let project = package("target = 'wgpu'\nrules = [{ match = '*.wgsl' }]");
        let shader = |head: &str, value: &str| {
            format!("{head}\n@fragment fn main() -> @location(0) u32 {{ return {value}; }}")
        };
        let block = "struct Look { n: u32 }\n@group(0) @binding(0) var<uniform> look: Look;";
        project.write("shaders/a.wgsl", shader(block, "111"));
        let mut program = Program::run(&project);
        let holds = |program: &Program, part: &str| {
            let shader = program.shader("a.wgsl");
            let descriptor =
                wgpu_31::module_descriptor_from(&shader, program.reloader.spirv(shader));
            let wgpu::ShaderSource::Wgsl(text) = descriptor.unwrap().source else { panic!() };
            assert!(text.contains(part), "{text}");
        };
        holds(&program, "111");

        project.write("shaders/numbers.wesl", "const N = 222;");
        project.write("shaders/a.wgsl", shader(block, "look.n + package::numbers::N"));
        program.expect("reloaded a.wgsl");
        holds(&program, "222");
        project.write("shaders/numbers.wesl", "const N = 333;");
        program.expect("reloaded a.wgsl");
        holds(&program, "333");

        project.write("shaders/numbers.wesl", "\nconst N = typo;");
        assert!(program.expect("failed a.wgsl").to_string().contains("numbers.wesl:2:11"));
        project.write("shaders/a.wgsl", shader(&block.replace("n:", "first: f32, n:"), "look.n"));
        program.expect("rebuild a.wgsl");
        holds(&program, "333");
    });
}
