//! Hover, definitions and completion.

use std::path::Path;

use serde_json::{Value, json};
use shader_tests::editor::{Editor, uri};

use crate::{FRAGMENT, HEADER, package};

/// Asks about the place in `text` where `before` ends.
fn ask(editor: &mut Editor, method: &str, (path, text): (&Path, &str), before: &str) -> Value {
    let head = &text[..text.find(before).unwrap() + before.len()];
    let character = head.rsplit('\n').next().unwrap().encode_utf16().count();
    let position = json!({ "line": head.matches('\n').count(), "character": character });
    let params = json!({ "textDocument": { "uri": uri(path) }, "position": position });
    editor.ask(&format!("textDocument/{method}"), params).unwrap()
}

#[test]
fn hover_tells_the_layout_and_the_rust() {
    let project = package();
    let (header, shader) =
        (project.path("common/lights/frame.glsl"), project.path("my shaders/a.frag"));
    let mut editor = Editor::start(project.shader_command());
    editor.open(&shader);
    editor.open(&header);
    // The last good layout stays while the text is broken.
    let broken = format!("{FRAGMENT}/* 😀 */ frame ?");
    editor.edit(&shader, &broken);
    for (file, before, parts) in [
        (
            (&*header, HEADER),
            "vec3 sunD",
            &[
                "offset 0, size 12, then 4 of padding",
                "set 1, binding 2",
                "`Frame::sun_direction: arrays::Vec3`",
            ][..],
        ),
        ((&header, HEADER), "Light s", &["`Light Frame.sun`: offset 16", "`Frame::sun: Light`"]),
        ((&header, HEADER), "float r", &["offset 16, size 20, then 12 of padding", "Padded<f32"]),
        ((&header, HEADER), "uniform F", &["`Frame`: 64 bytes", "Rust: `Frame`"]),
        (
            (&shader, &broken),
            "😀 */ ",
            &["uniform buffer, set 1, binding 2", "`Set1::frame`, `bindings::FRAME`"],
        ),
        ((&shader, &broken), "sun.c", &["`vec3 Light.color`: offset 0"]),
    ] {
        let hover = ask(&mut editor, "hover", file, before);
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(parts.iter().all(|part| text.contains(part)), "{before}: {hover}");
    }
    assert_eq!(ask(&mut editor, "hover", (&shader, &broken), "void m"), Value::Null);
}

#[test]
fn includes_are_found_and_completed_by_the_packages_folders() {
    let project = package();
    let (mut editor, shader) =
        (Editor::start(project.shader_command()), project.path("my shaders/a.frag"));
    editor.open(&shader);
    let found = ask(&mut editor, "definition", (&shader, FRAGMENT), "<lights/fr");
    assert_eq!(found["uri"], uri(&project.path("common/lights/frame.glsl")));

    let mut labels = |before| {
        let items = ask(&mut editor, "completion", (&shader, FRAGMENT), before);
        Vec::from_iter(items.as_array().into_iter().flatten().map(|it| {
            (
                it["label"].as_str().unwrap().to_owned(),
                it["textEdit"]["range"]["start"]["character"].as_u64().unwrap(),
            )
        }))
    };
    assert_eq!(labels("#include <"), [("a.vert".into(), 10), ("lights/".into(), 10)]);
    assert_eq!(labels("<lights/fr"), [("frame.glsl".into(), 17)]);
    assert_eq!(labels("void ma"), []);
}
