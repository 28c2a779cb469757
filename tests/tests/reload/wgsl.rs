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

#[test]
fn a_constant_beside_the_entry_point_is_held_to_the_rust() {
    alone(|| {
        let project = package("constants = ['a.wgsl']");
        let shader = |size: u32, value: u32| {
            format!(
                "const SIZE = {size};\n@fragment fn main() -> @location(0) u32 {{ return SIZE + {value}; }}"
            )
        };
        project.write("shaders/a.wgsl", shader(10, 1));
        let mut program = Program::run(&project);
        project.write("shaders/a.wgsl", shader(10, 2));
        program.expect("reloaded a.wgsl");
        project.write("shaders/a.wgsl", shader(11, 2));
        assert!(
            program.expect("rebuild a.wgsl").to_string().contains("SIZE changed from 10 to 11")
        );
    });
}

#[test]
fn wgpu_cannot_lose_a_constant_that_the_program_sets() {
    alone(|| {
        let project = package("target = 'wgpu'\nrules = [{ match = '*.wgsl' }]");
        let wgsl = |head: &str, value: &str| {
            format!("{head}\n@fragment fn main() -> @location(0) f32 {{ return {value}; }}")
        };
        let glsl = |head: &str, value: &str| {
            format!(
                "#version 450\n{head}\nlayout(location = 0) out float o;\nvoid main() {{ o = {value}; }}"
            )
        };
        let files = [
            ("a.wgsl", wgsl as fn(&str, &str) -> String, "override gain = 1.0;"),
            ("b.frag", glsl, "layout(constant_id = 0) const float gain = 1.0;"),
        ];
        for (name, text, head) in files {
            project.write(format!("shaders/{name}"), text(head, "gain"));
        }
        let mut program = Program::run(&project);
        for (name, text, head) in files {
            project.write(format!("shaders/{name}"), text(head, "2.0"));
            program.expect(&format!("reloaded {name}"));
            project.write(format!("shaders/{name}"), text("", "3.0"));
            assert!(
                program.expect(&format!("rebuild {name}")).to_string().contains("gain is gone")
            );
        }
    });
}

#[test]
fn a_buffer_cannot_grow_by_its_padding() {
    alone(|| {
        let project = package("rules = [{ match = '*.wgsl' }]");
        let shader = |size: u32| {
            format!(
                "struct Look {{ @size({size}) n: u32 }}\n@group(0) @binding(0) var<storage> look: Look;
                @fragment fn main() -> @location(0) u32 {{ return look.n; }}"
            )
        };
        project.write("shaders/a.wgsl", shader(16));
        let mut program = Program::run(&project);
        project.write("shaders/a.wgsl", shader(64));
        let said = program.expect("rebuild a.wgsl").to_string();
        assert!(said.contains("Look changed its size from 16 to 64"), "{said}");
    });
}
