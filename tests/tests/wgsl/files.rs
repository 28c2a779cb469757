//! Which files are inputs, and what they may look like.

use shader_tests::Project;

use crate::{COMPUTE, package, rust};

fn unasked(settings: &str) -> Project {
    let project = Project::package("wgsl", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("src/lib.rs", "").write("shaders/a.comp.glsl", "#version 450\nvoid main() {}");
    project
}

#[test]
fn files_that_nothing_names_get_one_warning_and_break_nothing() {
    let project = unasked("rules = [{ match = '*', auto-bind = true }]");
    project
        .write("shaders/b.wgsl", format!("#import other\n{COMPUTE}"))
        .write("shaders/c.wgsl", COMPUTE);
    project.write("shaders/binary.wgsl", [0, 159, 146, 150, 0, 0, 1]);
    let run = project
        .shader(&["check"])
        .success()
        .says(r#"add `{ match = "**/*.wgsl" }`"#)
        .says("1 shader");
    assert_eq!(run.stderr.matches("warning:").count(), 1, "{}", run.stderr);

    let project = unasked("rules = [{ match = 'b.wgsl', stage = 'header' }]");
    project.write("shaders/b.wgsl", COMPUTE).shader(&["check"]).success().never_says("warning");
}

#[test]
fn a_rule_a_pipeline_a_path_or_a_loose_folder_names_them() {
    for settings in
        ["rules = [{ match = '**/*.wgsl' }]", "pipelines.p = ['b.wgsl']", "language = 'wgsl'"]
    {
        let project = unasked(settings);
        project
            .write("shaders/b.wgsl", COMPUTE)
            .shader(&["check"])
            .success()
            .says("2 shaders")
            .never_says("warning");
    }
    let project = unasked("");
    project
        .write("shaders/b.wgsl", COMPUTE)
        .shader(&["check", "shaders/b.wgsl"])
        .success()
        .says("1 shader");

    // What `emit` writes beside a source is no source.
    let loose = Project::empty();
    loose.write("a.wgsl", COMPUTE).write("library.wgsl", "fn f() {}");
    for _ in 0..2 {
        loose.shader(&["build", ".", "--out", ".", "--emit", "wgsl"]).success().says("1 shader");
    }
}

#[test]
fn a_forgotten_stage_attribute_is_pointed_out() {
    let help = "mark each entry point with `@vertex`";
    let project = package("");
    project.write("shaders/a.wgsl", "@workgroup_size(1) fn main() {}");
    project.shader(&["check"]).success().says("defines `main`, but it has no stage").says(help);
    project.shader(&["check", "shaders/a.wgsl"]).failure().says(help);

    let project = package("rules = [{ match = 'a.wgsl', entry-points = ['mian'] }]");
    project.write("shaders/a.wgsl", COMPUTE);
    project.shader(&["check"]).failure().says("`entry-points` lists `mian`").says(help);
}

#[test]
fn every_entry_point_is_built_and_no_comment_is_one() {
    let project = package("");
    project.write(
        "shaders/all.vert.wgsl",
        "/* /* */ @fragment fn gone() {} */ // \\
        @vertex fn größe() -> @builtin(position) vec4f { return vec4f(); }
        @workgroup_size(2) @ /**/ compute fn main() {}
        @fragment fn shade() {}",
    );
    let rust = rust(&project);
    for name in ["größe", "main", "shade"] {
        assert!(rust.contains(&format!("all_vert::{name}::SHADER")), "{name}");
    }
    assert!(!rust.contains("gone"));
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_module() {
    let text = "// café\n@group(0) @binding(0) var<storage, read_write> n: u32;\n@compute @workgroup_size(1)\nfn main() {\n\tn = 1;\n}\n";
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let latin1 = Vec::from_iter(text.chars().map(|it| it as u8));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let modules = [text.into(), utf16, latin1, windows.into(), text.trim_end().into()].map(
        |bytes: Vec<u8>| {
            let project = Project::empty();
            project
                .write("a.wgsl", bytes)
                .shader(&["build", "a.wgsl", "--out", "gen", "--target", "wgpu"])
                .success();
            std::fs::read(project.path("gen/a.wgsl.spv")).unwrap()
        },
    );
    assert!(modules.iter().all(|module| *module == modules[0]));
}

#[test]
fn settings_that_do_nothing_for_wgsl_get_a_warning() {
    let project = package(
        "target = 'wgpu'\nauto-bind = true\noptimize = 'size'\ncompiler = 'dxc'\ndefines.GONE = 1",
    );
    let run = project.write("shaders/a.wgsl", COMPUTE).shader(&["check"]).success();
    run.says("states every binding").says("gets WGSL as text").says("WGSL to naga").says("GONE");
}
