//! `compiler = "shared"` in a build script, a macro call, a running program and an editor.

use std::fs;
use std::process::Stdio;

use shader_tests::{Project, Run, wait_until};

use crate::package;
use crate::stand_in::StandIn;

const MANIFEST: &str = "
[dependencies]
shader-macros = { path = '$ROOT/shader-macros', default-features = false }
shader-reload = { path = '$ROOT/shader-reload', default-features = false, features = ['watch'] }
shader-runtime.path = '$ROOT/shader-runtime'
[package.metadata.shaders]
compiler = 'shared'";

/// Prints each batch, and a dot for each frame. It ends when the file `quit` appears.
const MAIN: &str = r#"
static A: shader_runtime::Shader = shader_macros::include_shader!("shaders/a.comp");
fn main() {
    let mut reloader = shader_reload::Reloader::new([&A]);
    while !std::path::Path::new("quit").exists() {
        reloader.poll().iter().for_each(|batch| println!("{batch}"));
        println!(".");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}"#;

fn with_macro(name: &str) -> Project {
    let project = Project::package(name, MANIFEST);
    project.write("src/main.rs", MAIN).write("shaders/a.comp", "#version 450\nvoid main() {}");
    project
}

#[test]
fn a_running_program_says_that_it_waits_and_goes_on() {
    let (project, cargo) = (with_macro("waiting-program"), StandIn::new());
    project.shader(&["build"]).success();
    Run::of(project.command(env!("CARGO")).arg("build").env("HOST_CXX", "false")).success();
    let start = || {
        let mut program = project.command(Project::target_dir().join("debug/waiting-program"));
        let log = fs::File::create(project.path("log")).unwrap();
        program.env("CARGO", cargo.program()).stdin(Stdio::null()).stdout(log).spawn().unwrap()
    };
    let frames_after = |text: &str| {
        project.read("log").split_once(text).map_or(0, |it| it.1.matches(".\n").count())
    };

    let mut program = start();
    wait_until("it has run for a while", || frames_after("") > 50);
    assert!(cargo.parts().is_empty());
    project.write(
        "shaders/a.comp",
        "#version 450\nlayout(local_size_x = 1) in;\nvoid main() { barrier(); }",
    );
    wait_until("it draws while it waits", || frames_after("building the shared glslang") > 20);
    // Dropping the reloader ends the build.
    project.write("quit", "");
    assert!(program.wait().unwrap().success());

    fs::remove_file(project.path("quit")).unwrap();
    let mut program = start();
    cargo.await_build(1);
    cargo.finish();
    wait_until("it reloads", || frames_after("is ready") > 0 && frames_after("reloaded") > 0);
    project.write("quit", "");
    assert!(program.wait().unwrap().success());
}

#[test]
fn an_editor_is_not_kept_waiting() {
    let project = with_macro("waiting-editor");
    let check = || {
        let mut cargo = project.command(env!("CARGO"));
        Run::of(cargo.arg("check").env("RUST_ANALYZER_INTERNALS_DO_NOT_USE", "this is unstable"))
    };
    check().failure().says("the shared glslang: it is being built");
    project.shader(&["toolchain", "install", "glslang"]).success();
    check().success();
}

#[test]
fn vendored_results_need_no_compiler_and_serve_both_settings() {
    let project = package::checkout("shared-and-vendored");
    let manifest = project.read("Cargo.toml");
    project
        .write("Cargo.toml", manifest.replace("compiler = 'shared'", ""))
        .shader(&["vendor"])
        .success();
    project.write("Cargo.toml", manifest).shader(&["vendor", "--check"]).success();
    project.shader(&["cache", "clean"]).success();
    package::run_without_a_compiler(&project);
}

#[test]
fn a_feature_that_builds_glslang_anyway_gets_a_warning() {
    let manifest = "[build-dependencies]\nshader-build.path = '$ROOT/shader-build'\n[package.metadata.shaders]\ncompiler = 'shared'";
    let project = Project::package("shared-in-vain", manifest);
    project.write("build.rs", "fn main() { shader_build::build(); }").write("src/lib.rs", "");
    project.write("shaders/a.comp", "#version 450\nvoid main() {}");
    project.cargo(&["check"]).success().says("saves nothing").says("default-features = false");
    assert!(!project.toolchain().exists());
}

#[test]
fn a_rule_for_an_installed_compiler_keeps_the_shared_tools() {
    let project = package::checkout("shared-by-rule");
    project.shader(&["build", "--out", "out"]).success();
    project.write("shaders/ready.spv", fs::read(project.path("out/wide.comp.spv")).unwrap());
    let with_rule = |compiler: &str| {
        let rule = format!(
            "rules = [{{ match = 'ready.spv', compiler = '{compiler}', optimize = 'size' }},"
        );
        let manifest = package::checkout("shared-by-rule").read("Cargo.toml");
        project.write("Cargo.toml", manifest.replace("rules = [", &rule)).cargo(&["check"])
    };
    project.shader(&["toolchain", "install", "spirv-tools"]).success();
    with_rule("bundled").failure().says("needs the `optimize` feature");
    with_rule("glslc").success();
}
