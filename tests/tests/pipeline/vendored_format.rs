//! Results that a release vendored must open in every later one. `tests/vendored/format-1` is such a
//! package: never vendor it again.

use shader_tests::{Project, checkout};

use crate::reflect;

#[test]
fn format_1_opens_whole() {
    let project = Project::empty();
    project.copy(&checkout().join("tests/vendored/format-1"), "").write("src/lib.rs", "");
    std::fs::rename(project.path("manifest.toml"), project.path("Cargo.toml")).unwrap();
    for profile in [&[][..], &["--release"]] {
        let run = project.shader(&[&["build", "-v", "--out", "out"], profile].concat()).success();
        run.says("6 shaders").says(", 6 vendored").never_says("warning");
    }
    let rust = project.read("out/shaders.rs");
    assert!(
        rust.contains("pub const LIGHTS: i32 = 4;") && rust.contains("pub struct Camera"),
        "{rust}"
    );
    // The automatic binding moves when the stages are linked.
    let binding = |file: &str| reflect(&project, &[file])["bindings"][0]["binding"].clone();
    assert_ne!(binding("out/mesh.vert.spv"), binding("out/mesh.frag.QUALITY-LOW.spv"));
    project.shader(&["vendor", "--check"]).success();
}

#[test]
fn a_newer_format_is_not_guessed_at() {
    let project = crate::package("");
    project.write("shaders/a.comp", crate::shader("", "1")).shader(&["vendor"]).success();
    project.write("vendored-shaders/shaders/a.comp.json", r#"{ "format": 2 }"#);
    project.shader(&["check"]).success().says("written by a newer shader-build");
}
