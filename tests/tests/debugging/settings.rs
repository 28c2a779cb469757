//! The ways to ask for full debug information, and the places where it cannot be had.

use std::env;

use shader_tests::{Project, Run, files_below};

use crate::support::*;

fn is_full(project: &Project) -> bool {
    !Described::of(&module(project, "a.comp")).locals.is_empty()
}

fn build_with(project: &Project, flags: &[&str]) -> Vec<u32> {
    project.shader(&[&["build", "--out", "gen"], flags].concat()).success();
    module(project, "a.comp")
}

#[test]
fn flags_and_profiles_choose_the_level() {
    let project = project("", &GLSL);
    let (none, lines) =
        (build_with(&project, &[]), build_with(&project, &["--debug-info", "shaders"]));
    assert!(lines != none && !is_full(&project));
    let full = build_with(&project, &["--debug-info=full"]);
    assert!(is_full(&project));

    configure(&project, "debug = { debug-info = 'full' }\nrelease = { debug-info = true }");
    assert!(build_with(&project, &[]) == full);
    assert!(build_with(&project, &["--release"]) == lines);
    assert!(build_with(&project, &["--debug-info=false"]) == none);
}

#[test]
fn a_builder_asks_for_it() {
    const IS_SCRIPT: &str = "SHADER_TEST_IS_BUILD_SCRIPT";
    if env::var_os(IS_SCRIPT).is_some() {
        return shader_build::Builder::new().debug_info(false).full_debug_info().build();
    }
    let project = project("", &GLSL);
    let out = project.path("out");
    let mut script = project.command(env::current_exe().unwrap());
    script.args(["settings::a_builder_asks_for_it", "--exact"]).env(IS_SCRIPT, "1");
    Run::of(script.env("CARGO_MANIFEST_DIR", project.root()).env("OUT_DIR", &out)).success();
    let holds = |path| {
        let bytes = std::fs::read(path).unwrap();
        String::from_utf8_lossy(&bytes).contains("NonSemantic.Shader.DebugInfo.100")
    };
    assert!(files_below(&out).into_iter().any(holds));
}

#[test]
fn another_word_is_refused() {
    let project = project("debug-info = 'all'", &GLSL);
    let said = "`debug-info` must be true, false or \"full\", not \"all\"";
    build(&project).failure().says(said).says("Cargo.toml");
}

#[test]
fn vendored_results_have_it() {
    let project = project("", &GLSL);
    for (value, word) in [("false", "false"), ("true", "true"), ("'full'", "full")] {
        configure(&project, &format!("debug-info = {value}"));
        project.shader(&["vendor"]).success();
        let files = files_below(&project.root());
        let record = files.iter().find(|it| it.ends_with("a.comp.json")).unwrap();
        assert!(project.read(record).contains(&format!("\"debug-info\": \"{word}\"")));
    }
    build(&project).success().says("1 vendored");
    Described::of(&module(&project, "a.comp")).assert_sources(&GLSL);
}

fn assert_falls_back(settings: &str, files: &[(&str, &str)], why: &str) {
    let project = project(&format!("{settings}\ndebug-info = true"), files);
    let lines = build_with(&project, &[]);
    configure(&project, &format!("{settings}\ndebug-info = 'full'"));
    // The second build is from the cache.
    for _ in 0..2 {
        build(&project).success().says(FALLBACK).says(why).says("a.comp");
        assert!(module(&project, "a.comp") == lines);
    }
}

#[test]
fn wgpu_and_opengl_get_lines_and_a_warning() {
    assert_falls_back("target = 'wgpu'", &GLSL, "wgpu reads no");
    assert_falls_back("target = 'opengl4.5'", &GLSL, "OpenGL takes no");
}

#[test]
#[ignore = "needs glslc"]
fn so_does_glslc() {
    assert_falls_back("compiler = 'glslc'", &GLSL, "glslc has no option");
}

#[test]
fn so_does_a_shader_that_fails_only_with_it() {
    // Describing the constant has glslang compute it in `main`, out of the function's reach.
    let source = "#version 450\nlayout(constant_id = 0) const int PICK = 1;\n\
        const int SIZES[2] = int[](1, 2);\nconst int SIZE = SIZES[PICK];\n\
        layout(binding = 0) buffer B { int o; };\nint f() { return SIZE; }\nvoid main() { o = f(); }";
    assert_falls_back("", &[("a.comp", source)], "cannot compute the constant `SIZE`");
}

#[test]
fn so_does_one_whose_locations_would_change() {
    let source = "#version 140\nvarying vec4 first;\nvarying vec4 second;\nout vec4 color;\n\
        void main() { color = second - first; }";
    let project = project("auto-bind = true", &[("a.frag", source)]);
    let plain = interface(&project, "a.frag");
    configure(&project, &format!("auto-bind = true\n{FULL}"));
    build(&project).success().says(FALLBACK).says("would choose other locations");
    assert_eq!(interface(&project, "a.frag"), plain);
}

#[test]
fn an_error_in_the_source_is_told_as_without_it() {
    let broken = GLSL[0].1.replace("x + 1", "typo");
    let project = project(FULL, &[("a.comp", &broken), GLSL[1], GLSL[2]]);
    build(&project).failure().says("a.comp:5").says("typo").never_says(FALLBACK);
}
