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

pub fn with_macro(name: &str) -> Project {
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

#[test]
fn a_vendored_header_needs_no_compiler_and_a_damaged_record_loses_no_entry_point() {
    let project = package::checkout("vendored-in-doubt");
    let kernels = "#include \"macros.hlsl\"\nKERNEL void first() {}\nKERNEL void second() {}";
    project.write(
        "shaders/macros.hlsl",
        "#define KERNEL [shader(\"compute\")] [numthreads(4, 1, 1)]\n",
    );
    project.write("shaders/kernels.hlsl", kernels).shader(&["vendor"]).success();
    project.shader(&["cache", "clean"]).success();
    let whole = package::run_without_a_compiler(&project);
    assert_eq!(whole.lines().count(), package::JOBS - 1);

    let file = "vendored-shaders/shaders/kernels.hlsl.json";
    let mut stored: serde_json::Value = serde_json::from_str(&project.read(file)).unwrap();
    stored["results"][1]["seal"] = stored["results"][0]["seal"].clone();
    project.write(file, stored.to_string());
    let mut cargo = project.command(env!("CARGO"));
    Run::of(cargo.arg("run").env("HOST_CXX", "false")).failure().says("no working C++ compiler");
}

#[test]
fn a_file_whose_stage_needs_the_missing_compiler_fails_the_build() {
    let project = package::checkout("doubt-without-compiler");
    project.shader(&["build"]).success();
    project.write("shaders/stage.h", "#if 1 + 1 == 2\n#pragma shader_stage(compute)\n#endif");
    project.write("shaders/new.glsl", "#version 450\n#include \"stage.h\"\nvoid main() {}");
    let mut cargo = project.command(env!("CARGO"));
    Run::of(cargo.arg("check").env("HOST_CXX", "false")).failure().says("no working C++ compiler");
}

/// Both threads of the macro lend the one job that there is, and each must get it back.
#[test]
fn a_macro_with_one_job_outwaits_the_build_of_another_process() {
    let (project, cargo) = (with_macro("one-job"), StandIn::new());
    let call = "shader_macros::include_shader!(pub mod a = \"shaders/a.comp\", variants = { A = [1, 2, 3] });";
    project.write("src/main.rs", format!("{call} fn main() {{}}"));
    project.write("shaders/a.comp", "#version 450\nlayout(local_size_x = A) in;\nvoid main() {}");
    // Its dependencies, with every core.
    Run::of(
        project
            .command(env!("CARGO"))
            .arg("check")
            .env("SHADER_TOOLCHAIN_DIR", project.path("Cargo.toml")),
    )
    .failure();
    let mut install = crate::bare_command(&project);
    install.args(["toolchain", "install", "glslang", "-q"]).env("CARGO", cargo.program());
    let mut install = install.spawn().unwrap();
    cargo.await_build(0);
    let log = fs::File::create(project.path("log")).unwrap();
    let mut check =
        project.command(env!("CARGO")).args(["check", "-j1"]).stderr(log).spawn().unwrap();
    // It may first wait long for the target folder, which all tests share.
    while !project.read("log").contains("waiting for the shared glslang") {
        assert!(check.try_wait().unwrap().is_none(), "{}", project.read("log"));
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    // A second thread joins a queue only once that has been slow.
    std::thread::sleep(std::time::Duration::from_secs(3));
    cargo.finish();
    wait_until("the check ends", || check.try_wait().unwrap().is_some());
    assert!(check.wait().unwrap().success() && install.wait().unwrap().success());
}
