//! A reloaded module has the debug information of the built one.

use crate::program::{Program, alone, fragment, package};

#[test]
fn full_debug_information_follows_an_edit() {
    alone(|| {
        let project = package("debug = { debug-info = 'full' }");
        project.write("shaders/a.frag", fragment("// as built", 1));
        let mut program = Program::run(&project);
        let edited = fragment("// as edited", 2);
        program.save("a.frag", &edited, "reloaded a.frag");

        let words = program.reloader.spirv(program.shader("a.frag"));
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("NonSemantic.Shader.DebugInfo.100") && text.contains(&edited));
        assert!(!text.contains("as built"));
    });
}
