//! `include_shader!`.

use shader_tests::{Project, Run};

use crate::{BUILD, BUILD_RS, MACROS, RUNTIME, assert_nothing_reruns, run, shader};

fn manifest(settings: &str) -> String {
    format!("[dependencies]\n{RUNTIME}\n{MACROS}\n[package.metadata.shaders]\n{settings}")
}

#[test]
fn the_macro_tracks_its_file_its_includes_and_the_settings() {
    let project = Project::package("macro-tracking", &manifest("defines = { C = 100 }"));
    project
        .write("shaders/a.comp", shader("#include \"b.glsl\"", "1 + B + C + D"))
        .write("shaders/b.glsl", "#define B 10");
    project.write(
        "src/main.rs",
        r#"#![forbid(unsafe_code)] #![deny(warnings)]
        static A: shader_runtime::Shader = shader_macros::include_shader!("shaders/a.comp", defines = { D = 0 });
        shader_macros::include_shader!(mod a = "shaders/a.comp", debug = { defines = { D = 500 } }, release = { defines = { D = 600 } });
        fn main() { print!("{} {}", A.workgroup_size().unwrap()[0], a::WORKGROUP_SIZE[0]); }"#,
    );
    assert_eq!(run(&project).success().stdout, "111 611");
    assert_nothing_reruns(&project);
    project.write("shaders/b.glsl", "#define B 20");
    assert_eq!(run(&project).success().stdout, "121 621");
    project.write(
        "shaders/a.comp",
        shader("#include \"b.glsl\"\n#extension GL_made_up : warn", "2 + B + C + D"),
    );
    assert_eq!(
        run(&project).success().says("extension not supported: GL_made_up").stdout,
        "122 622"
    );
    project.set_manifest("macro-tracking", &manifest("defines = { C = 200 }"));
    assert_eq!(run(&project).success().stdout, "222 722");
    let without_assertions = "profile.dev.package.macro-tracking.debug-assertions=false";
    assert_eq!(project.cargo(&["run", "--config", without_assertions]).success().stdout, "222 822");

    project.write("shaders/b.glsl", "int broken = missing;\n#define B 1");
    run(&project)
        .failure()
        .says("b.glsl:1:14")
        .says("`missing`: undeclared identifier")
        .says("main.rs:2");
}

#[test]
fn the_macro_and_the_build_script_agree() {
    let settings =
        "auto-bind = true\npipelines = { p = ['p.vert', 'p.frag'] }\nconstants = ['limits.glsl']";
    let project = Project::package(
        "macro-agrees",
        &format!("[build-dependencies]\n{BUILD}\n{}", manifest(settings)),
    );
    project.write("build.rs", BUILD_RS).write("shaders/limits.glsl", "#define LIGHTS (2 * 4)");
    project.write(
        "shaders/p.frag",
        "#version 450\nuniform F { vec3 f; float g; }; out vec4 o; void main() { o = vec4(f, g); }",
    );
    project.write(
        "shaders/p.vert",
        "#version 450\nuniform V { vec4 v; }; void main() { gl_Position = v; }",
    );
    project.write(
        "src/main.rs",
        r##"mod shaders { shader_runtime::include_generated!(); }
        use shader_macros::include_shader;
        include_shader!(pub mod vert = "shaders/p.vert");
        include_shader!(pub(crate) mod frag = "shaders/p.frag");
        include_shader!(mod limits = "shaders/limits.glsl");
        include_shader!(mod wide = source = "
            #version 450
            layout(local_size_x = W) in; void main() {}", stage = "compute", variants = { W = [2, 4] });
        macro_rules! through { ($path:literal) => { include_shader!($path) }; }
        fn main() {
            assert_eq!(vert::SHADER.spirv(), shaders::p_vert::SHADER.spirv());
            assert_eq!(frag::SHADER.spirv(), shaders::p_frag::SHADER.spirv());
            assert_eq!(through!("shaders/p.frag").spirv(), frag::SHADER.spirv());
            assert_ne!(vert::bindings::V.binding(), frag::bindings::F.binding());
            assert_eq!(std::mem::offset_of!(frag::F, g), 12);
            assert_eq!((limits::LIGHTS, shaders::limits::LIGHTS), (8, 8));
            assert_eq!(wide::Variant { w: wide::W::N4 }.shader().workgroup_size(), Some([4, 1, 1]));
        }"##,
    );
    project.cargo(&["run"]).success();
}

#[test]
fn wrong_calls_are_errors_at_the_call() {
    let project = Project::package("macro-errors", &manifest(""));
    project.write("shaders/a.comp", shader("", "W")).write("shaders/header.glsl", "");
    project.write(
        "src/lib.rs",
        r#"use shader_macros::include_shader;
        include_shader!(mod a = "shaders/absent.comp");
        include_shader!(mod b = "shaders/a.comp", defnes = {});
        include_shader!(mod c = "shaders/header.glsl");
        include_shader!(mod d = "shaders/a.comp" "x");
        pub static E: shader_runtime::Shader = include_shader!("shaders/a.comp", variants = { W = [1, 2] });"#,
    );
    let run = project
        .cargo(&["check"])
        .failure()
        .says("there is no such file")
        .says("did you mean `defines`?");
    run.says("cannot tell the shader's stage")
        .says("expected `,`")
        .says("due to 5 previous errors");
}

/// rust-analyzer keeps one process for all crates, and only changes its environment between calls.
#[test]
fn one_process_expands_for_several_crates_and_sees_edits() {
    let project = Project::package(
        "macro-process",
        &format!("{}\n[dependencies.switch]\npath = 'switch'", manifest("")),
    );
    project.write(
        "switch/Cargo.toml",
        "[package]\nname = 'switch'\nedition = '2021'\n[lib]\nproc-macro = true",
    );
    project.write(
        "switch/src/lib.rs",
        r#"#[proc_macro] pub fn to(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let input = input.to_string();
            let (folder, define) = input.trim_matches('"').split_once(' ').unwrap();
            let root = std::path::Path::new(&std::env::var_os("PACKAGES").unwrap()).join(folder);
            std::fs::write(root.join("Cargo.toml"), format!("[package.metadata.shaders]\ndefines = {{ {define} }}")).unwrap();
            std::env::set_var("CARGO_MANIFEST_DIR", root);
            Default::default()
        }"#,
    );
    project.write("one/a.comp", shader("", "10 + W")).write("two/a.comp", shader("", "20 + W"));
    project.write(
        "src/main.rs",
        r#"switch::to!("one W=1"); shader_macros::include_shader!(mod a = "a.comp");
        switch::to!("two W=1"); shader_macros::include_shader!(mod b = "a.comp");
        switch::to!("one W=2"); shader_macros::include_shader!(mod c = "a.comp");
        fn main() { print!("{:?}", [a::WORKGROUP_SIZE[0], b::WORKGROUP_SIZE[0], c::WORKGROUP_SIZE[0]]); }"#,
    );
    assert_eq!(
        Run::of(project.command(env!("CARGO")).arg("run").env("PACKAGES", project.root()))
            .success()
            .stdout,
        "[11, 21, 12]"
    );
}
