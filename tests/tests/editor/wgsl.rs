//! WGSL and WESL as they are typed.

use serde_json::{Value, json};
use shader_tests::Project;
use shader_tests::editor::{Editor, uri};

const SHADER: &str = "import package::lib::{view::{camera, Camera}};
@fragment fn main() -> @location(0) f32 { return camera.zoom + super::lib::view::BIAS; }";
const MODULE: &str = "struct Camera { place: vec3f, zoom: f32 }
@group(1) @binding(2) var<uniform> camera: Camera;
const BIAS = 1.0;";

#[test]
fn a_module_has_its_errors_its_layouts_and_a_way_to_it() {
    let project = Project::package("edited-wgsl", "[package.metadata.shaders]\nlanguage = 'wgsl'");
    project
        .write("src/lib.rs", "")
        .write("shaders/a.wesl", SHADER)
        .write("shaders/lib/view.wesl", MODULE);
    let (shader, module) = (project.path("shaders/a.wesl"), project.path("shaders/lib/view.wesl"));
    let mut editor = Editor::start(project.shader_command());
    assert_eq!(editor.open(&shader), [] as [Value; 0]);

    let mut ask = |method: &str, line: usize, word: &str| {
        let position =
            json!({ "line": line, "character": SHADER.lines().nth(line).unwrap().find(word) });
        editor
            .ask(method, json!({ "textDocument": { "uri": uri(&shader) }, "position": position }))
            .unwrap()
    };
    for (line, word) in [(0, "view"), (0, "Camera"), (1, "BIAS")] {
        assert_eq!(ask("textDocument/definition", line, word)["uri"], uri(&module), "{word}");
    }
    assert_eq!(ask("textDocument/definition", 1, "zoom"), Value::Null);
    let hover = ask("textDocument/hover", 1, "zoom").to_string();
    assert!(hover.contains("ffset 12") && hover.contains("Camera"), "{hover}");

    editor.open(&module);
    let found = editor.edit(&module, &MODULE.replace("1.0", "one"));
    assert_eq!(found[0]["range"]["start"], json!({ "line": 2, "character": 13 }), "{found:?}");
    assert_eq!(editor.edit(&module, MODULE), [] as [Value; 0]);
}
