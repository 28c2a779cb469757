//! `Builder`, and what a build script tells Cargo and the user.

use shader_tests::{Project, checkout};

use crate::{BUILD_RS, PRINT_ALL, RUNTIME, run, script_package, shader};

#[test]
fn the_quickstart_runs() {
    let manifest =
        std::fs::read_to_string(checkout().join("examples/quickstart/Cargo.toml")).unwrap();
    let tables = manifest[manifest.find("[dependencies]").unwrap()..].replace("../..", "$ROOT");
    let project = Project::package(
        "quickstart-copy",
        &tables.replace("shader-runtime.workspace = true", RUNTIME),
    );
    for folder in ["src", "shaders"] {
        project.copy(&checkout().join("examples/quickstart").join(folder), folder);
    }
    project
        .write("build.rs", BUILD_RS)
        .cargo(&["run"])
        .success()
        .says("Camera takes 80 bytes, with exposure at 76")
        .says("[8, 8, 1] from build.rs, [16, 16, 1] from the macro");
}

#[test]
fn the_builder_wins_over_the_manifest() {
    let project = script_package("builder", "defines = { A = 1, B = 2 }");
    project.write(
        "build.rs",
        r#"fn main() -> Result<(), shader_build::Error> {
            let generated = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
            std::fs::write(generated.join("made.glsl"), "const int MADE = 100;").unwrap();
            let mut builder = shader_build::Builder::new();
            builder.dir("gpu").include(generated).define("A", 3).exclude("drafts").toml("defines = { D = 40 }");
            builder.debug().define("B", 20);
            builder.release().define("B", 30);
            builder.rule("*.txt").stage(shader_build::Stage::Compute);
            builder.try_build()?;
            shader_build::Builder::new().dir("other").output("other.rs").try_build()
        }"#,
    );
    project
        .write("gpu/a.txt", shader("#include <made.glsl>", "A + B + D + MADE"))
        .write("gpu/drafts/b.comp", "broken");
    project.write("other/b.comp", shader("", "B"));
    let other = "mod other { shader_runtime::include_generated!(\"other.rs\"); }\nconst _: () = assert!(other::b_comp::WORKGROUP_SIZE[0] == 2);";
    project.write("src/main.rs", format!("{PRINT_ALL}\n{other}"));
    assert_eq!(run(&project).success().stdout, "a.txt=163 ");
    crate::assert_nothing_reruns(&project);
}

#[test]
fn errors_and_warnings_reach_the_user_and_stay_text() {
    let project = script_package("messages", "");
    project
        .write("shaders/a.comp", shader("#include \"bad.glsl\"", "1"))
        .write("shaders/bad.glsl", "\nint x = missing;");
    project.write("shaders/b.comp", shader("float y = absent;", "1"));
    let path = |name: &str| project.path("shaders").join(name).display().to_string();
    run(&project)
        .failure()
        .says(&format!("--> {}:2:9", path("bad.glsl")))
        .says("int x = missing;")
        .says(&format!("included from {}:2", path("a.comp")))
        .says(&format!("--> {}:2:11", path("b.comp")))
        .says("due to 2 previous errors");

    project
        .write("shaders/bad.glsl", "")
        .write("shaders/b.comp", shader("#extension GL_made_up : warn", "1"));
    if cfg!(unix) {
        let hostile = "shaders/c\ncargo::rustc-cfg=injected\ncargo::error=injected\n.comp";
        project.write(hostile, shader("#extension GL_made_up : warn", "2"));
    }
    project.write("src/main.rs", format!("#![allow(unexpected_cfgs)]\n#[cfg(injected)] compile_error!(\"injected\");\n{PRINT_ALL}"));
    // With one job, the build script holds the only token.
    project
        .cargo(&["run", "-j1"])
        .success()
        .says("warning: messages@0.1.0: `#extension`: extension not supported: GL_made_up");
}

#[test]
fn without_a_compiler_the_error_gives_the_line_to_add() {
    let build = "shader-build = { path = '$ROOT/shader-build', default-features = false }";
    let project = Project::package("no-compiler", &format!("[build-dependencies]\n{build}"));
    project
        .write("build.rs", BUILD_RS)
        .write("src/lib.rs", "")
        .write("shaders/a.comp", shader("", "1"));
    // Not even a warm cache may hide it.
    project.shader(&["check"]).success();
    project
        .cargo(&["check"])
        .failure()
        .says("a.comp")
        .says(r#"shader-build = { ..., features = ["glsl"] }"#);
}
