//! What is said of text as it is typed.

use serde_json::{Value, json};
use shader_tests::Project;
use shader_tests::editor::{Editor, uri};

use crate::{FRAGMENT, HEADER, VERTEX, package, settings};

const NONE: [Value; 0] = [];

#[test]
fn unsaved_text_is_checked_in_every_variant_and_against_the_other_stages() {
    let project = package();
    let (mut editor, path) =
        (Editor::start(project.shader_command()), project.path("my shaders/a.frag"));
    assert_eq!(editor.open(&path), NONE);

    // The emoji is two units of UTF-16.
    let found =
        editor.edit(&path, &FRAGMENT.replace("{ color", "{ /* é😀 */ colr").replace('\n', "\r\n"));
    let range =
        json!({ "start": { "line": 4, "character": 24 }, "end": { "line": 4, "character": 28 } });
    assert_eq!((found.len(), &found[0]["range"], &found[0]["severity"]), (1, &range, &json!(1)));
    assert!(found[0]["message"].as_str().unwrap().ends_with("help: did you mean `color`?"));

    let found = editor.edit(&path, &format!("{FRAGMENT}#if FOG\n#error foggy\n#endif"));
    assert!(found[0]["message"].as_str().unwrap().contains("FOG = true"), "{found:?}");
    let found = editor.edit(&path, &FRAGMENT.replace("in vec2", "flat in ivec2"));
    assert!(found[0]["message"].as_str().unwrap().contains("in the pipeline `a`"), "{found:?}");

    let vertex = project.path("my shaders/a.vert");
    editor.open(&vertex);
    editor.edit(&vertex, &VERTEX.replace("vec2", "ivec2"));
    editor.wait_for(&path, "");
    // Its text on the disk counts again.
    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": uri(&vertex) } }));
    editor.wait_for(&path, "in the pipeline `a`");
    assert_eq!(project.read("my shaders/a.frag"), FRAGMENT);
}

#[test]
fn a_header_has_the_errors_of_its_includers() {
    let project = package();
    let (header, shader) =
        (project.path("common/lights/frame.glsl"), project.path("my shaders/a.frag"));
    let mut editor = Editor::start(project.shader_command());
    editor.open(&header);
    editor.set_text(&header, &HEADER.replace("Light sun", "Lihgt sun"));
    assert_eq!(editor.wait_for(&header, "syntax error")[0]["range"]["start"]["line"], 1);
    editor.open(&shader);
    assert_eq!(
        editor.wait_for(&shader, "in frame.glsl:2: syntax error")[0]["range"]["start"]["line"],
        1
    );

    editor.set_text(&header, &HEADER.replace("vec3 color", "vec3 tint"));
    let found = editor.wait_for(&header, "in a.frag:5: `color`: no such field");
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], uri(&shader));
    editor.set_text(&header, HEADER);
    editor.wait_for(&header, "");
    editor.wait_for(&shader, "");
}

#[test]
fn it_follows_the_manifest_and_files_that_are_not_open() {
    let project = package();
    let (mut editor, path) =
        (Editor::start(project.shader_command()), project.path("my shaders/a.vert"));
    assert_eq!(editor.open(&path), NONE);
    project.set_manifest("edited", &settings(""));
    editor.wait_for(&path, "`SCALE`: undeclared identifier");
    project.set_manifest("edited", "[package.metadata.shaders]\ndri = 'x'");
    editor.wait_for(&project.path("Cargo.toml"), "unknown setting `dri`");
    project.set_manifest("edited", &settings("SCALE = 1"));
    editor.wait_for(&path, "");
    editor.wait_for(&project.path("Cargo.toml"), "");

    project.write("common/lights/frame.glsl", "#error on the disk");
    editor.wait_for(&project.path("common/lights/frame.glsl"), "on the disk");
    project.write("my shaders/new.comp", "#version 450\n#error new");
    editor.wait_for(&project.path("my shaders/new.comp"), "new");
}

#[test]
fn a_file_in_no_package_is_compiled_alone_and_its_stage_may_change() {
    let project = Project::empty();
    let text = "#version 450\n#pragma shader_stage(fragment)\nvoid main() { discard; }";
    let path = project.write("a.glsl", text).path("a.glsl");
    let mut editor = Editor::start(project.shader_command());
    assert_eq!(editor.open(&path), NONE);
    editor.set_text(&path, &text.replace("fragment", "vertex"));
    editor.wait_for(&path, "not supported in this stage");
}

#[test]
fn files_that_a_build_would_not_see_yet_are_checked_too() {
    let project = package();
    let mut editor = Editor::start(project.shader_command());
    // One is not saved, and has the package's defines. The other is outside its folder.
    project.write("assets/b.vert", VERTEX);
    let (new, outside) = (project.path("my shaders/new.vert"), project.path("assets/b.vert"));
    assert_eq!(editor.open(&outside).len(), 1);
    editor.open(&new);
    assert_eq!(editor.edit(&new, VERTEX), NONE);
    assert_eq!(editor.edit(&new, &format!("{VERTEX}#include \"new.glsl\"")).len(), 1);
    assert_eq!(editor.open(&project.path("my shaders/new.glsl")), NONE);
    editor.wait_for(&new, "");
}

#[test]
fn a_workspace_that_cargo_cannot_read_is_an_error() {
    let project = Project::empty();
    let workspace = "[workspace]\nmembers = ['a']";
    project.write("a/Cargo.toml", "[package]\nname = 'a'").write("a/src/lib.rs", "");
    project
        .write("a/shaders/a.comp", "#version 450\n#error own")
        .write("Cargo.toml", format!("{workspace}\n[[["));
    let (mut editor, manifest) =
        (Editor::start(project.shader_command()), project.path("a/Cargo.toml"));
    assert!(
        editor
            .open(&project.path("a/shaders/a.comp"))
            .iter()
            .any(|it| it["message"] == "`#error`: own")
    );
    editor.wait_for(&manifest, "Cargo.toml");
    project.write("Cargo.toml", workspace);
    editor.wait_for(&manifest, "");
}
