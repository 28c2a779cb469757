//! Sources as people save them, and the errors that they get.

use shader_tests::{Project, case};

use crate::{package, reflect, shader, width};

#[test]
fn all_fourteen_stages_compile() {
    let project = Project::empty();
    let (ray, mesh) =
        ("#extension GL_EXT_ray_tracing : require", "#extension GL_EXT_mesh_shader : require");
    let mesh_output = format!("{mesh}\nlayout(points, max_vertices = 1, max_primitives = 1) out;");
    let stages = [
        ("vert", "vertex", ""),
        ("tesc", "tessellation_control", "layout(vertices = 3) out;"),
        ("tese", "tessellation_evaluation", "layout(triangles) in;"),
        ("geom", "geometry", "layout(points) in; layout(points, max_vertices = 1) out;"),
        ("task", "task", mesh),
        ("mesh", "mesh", &mesh_output),
        ("frag", "fragment", ""),
        ("comp", "compute", ""),
        ("rgen", "ray_generation", ray),
        ("rint", "intersection", ray),
        ("rahit", "any_hit", ray),
        ("rchit", "closest_hit", ray),
        ("rmiss", "miss", ray),
        ("rcall", "callable", ray),
    ];
    for (extension, _, lines) in stages {
        project
            .write(format!("s/a.{extension}"), format!("#version 460\n{lines}\nvoid main() {{}}"));
    }
    project.shader(&["build", "s", "--out", "out"]).success();
    for (extension, stage, _) in stages {
        assert_eq!(
            reflect(&project, &[&format!("out/a.{extension}.spv")])["entry_points"][0]["stage"],
            stage
        );
    }
}

#[test]
fn the_shadowing_and_transitive_cases_follow_their_edits() {
    let project = Project::empty();
    project
        .copy(&case("include-search-shadowing"), "shadow")
        .copy(&case("transitive-includes"), "nested");
    let kernel_size = || {
        reflect(
            &project,
            &["shadow/shader.frag", "-I", "shadow/overrides", "-I", "shadow/defaults"],
        )["bindings"][0]["block"]["size"]
            .clone()
    };
    assert_eq!(kernel_size(), 32);
    std::fs::rename(
        project.path("shadow/overrides/quality.glsl.later"),
        project.path("shadow/overrides/quality.glsl"),
    )
    .unwrap();
    assert_eq!(kernel_size(), 80);

    let fade = || {
        reflect(&project, &["nested/shader.frag"])["bindings"][0]["block"]["members"][1]["offset"]
            .clone()
    };
    assert_eq!(fade(), 48);
    project.write("nested/lib/limits.glsl", "#define BANDS 4");
    assert_eq!(fade(), 64);
}

#[test]
fn headers_are_included_as_the_preprocessor_says() {
    let project = Project::empty();
    project.write(
        "lib/once.glsl",
        "  #  pragma once // note\n#include \"../lib/once.glsl\"\nconst int ONCE = 1;",
    );
    project.write("lib/guarded.glsl", "#ifndef G\n#define G 10\n#include \"guarded.glsl\"\n#endif");
    project.write("lib/twice.glsl", "/*\n#pragma once\n*/\n#ifdef SECOND\n#include \"second.glsl\"\n#endif\n#define SECOND // \\");
    project.write("lib/second.glsl", "const int TWICE = 100;").write("lib/empty.glsl", "");
    let includes =
        ["once.glsl", "./once.glsl", "guarded.glsl", "twice.glsl", "twice.glsl", "empty.glsl"];
    let lines = includes.map(|name| format!("#include \"lib/{name}\" /* a\nb */")).join("\n");
    project.write("a.comp", shader(&lines, "ONCE + G + TWICE"));
    project.shader(&["check", "a.comp"]).success().never_says("pragma");
    assert_eq!(width(&project, "a.comp"), 111);

    for extension in ["GL_GOOGLE_include_directive", "GL_ARB_shading_language_include"] {
        project.write(
            "b.comp",
            shader(
                &format!("#extension {extension} : require\n#include <lib/second.glsl>"),
                "TWICE",
            ),
        );
        assert_eq!(width(&project, "b.comp"), 100);
    }
}

#[cfg(unix)]
#[test]
fn symlinks_mean_what_they_mean_to_the_system() {
    use std::os::unix::fs::symlink;
    let project = package("");
    project
        .write("elsewhere/deep/a.glsl", "#pragma once\n#include \"../b.glsl\"\nconst int A = B;")
        .write("elsewhere/b.glsl", "#define B 7");
    project.write("shaders/b.glsl", "#error").write(
        "shaders/a.comp",
        shader("#include \"link/a.glsl\"\n#include \"../elsewhere/deep/a.glsl\"", "A"),
    );
    symlink("../elsewhere/deep", project.path("shaders/link")).unwrap();
    symlink(".", project.path("shaders/loop")).unwrap();
    symlink("nowhere", project.path("shaders/.#a.comp")).unwrap();
    project.shader(&["check"]).success().says("1 shader");
    assert_eq!(width(&project, "shaders/a.comp"), 7);
}

#[test]
fn errors_give_file_line_excerpt_and_chain() {
    let project = Project::empty();
    project
        .write("s/lib/outer.glsl", "\n#include \"inner.glsl\"\n")
        .write("s/lib/inner.glsl", "float f() {\n\treturn /* é */ 1.0   + missing;\n}");
    for name in ["a", "b"] {
        project.write(format!("s/{name}.comp"), shader("#include \"lib/outer.glsl\"", "1"));
    }
    let run = project.shader(&["check", "-q", "s"]).failure();
    let expected = "\
error: `missing`: undeclared identifier
 --> s/lib/inner.glsl:2:25
  |
2 |     return /* é */ 1.0   + missing;
  |                            ^^^^^^^
  |
  = note: included from s/lib/outer.glsl:2
  = note: included from s/a.comp:2
  = note: the same goes for 1 more shader
";
    assert!(run.stderr.replace('\\', "/").starts_with(expected), "{}", run.stderr);
}

#[test]
fn lines_after_an_include_keep_their_numbers_in_every_version() {
    let project = Project::empty();
    project.write("h.glsl", "\n\n\n");
    for (name, version) in [("a", "150"), ("b", "450"), ("c", "310 es")] {
        project.write(
            format!("{name}.vert"),
            format!("#version {version}\n#include \"h.glsl\"\nvoid main() {{ missing; }}"),
        );
    }
    project
        .shader(&["check", "."])
        .failure()
        .says("a.vert:3:15")
        .says("b.vert:3:15")
        .says("c.vert:3:15");
}

#[test]
fn each_broken_shader_gets_its_cause_and_the_rest_are_written() {
    let project = Project::empty();
    project
        .write("s/cycle.comp", shader("#include \"x.glsl\"", "1"))
        .write("s/x.glsl", "#include \"y.glsl\"")
        .write("s/y.glsl", "#include \"x.glsl\"\n#include \"x.glsl\"");
    project.write("s/lost.comp", shader("#include \"absent.glsl\"", "1")).write("s/empty.frag", "");
    project.write("s/binary.vert", b"\x89PNG\0\x01").write("s/no_main.vert", "#version 450");
    project
        .write("s/pragma.glsl", shader("#pragma shader_stage(compte)", "1"))
        .write("s/vague.glsl", shader("", "1"));
    project
        .write("s/good.glsl", shader("#pragma shader_stage(compute)", "1"))
        .write("out/lost.comp.spv", "stale")
        .write("out/pragma.glsl.spv", "stale");
    project.write("s/pasted.comp", shader("float\u{a0}x;", "1"));
    let run =
        project.shader(&["build", "s", "--out", "out"]).failure().says("this line has U+00A0");
    assert_eq!(run.status, Some(1));
    let run = run
        .says("include cycle: cycle.comp -> x.glsl -> y.glsl -> x.glsl")
        .says("cannot find the include `absent.glsl`");
    let run = run
        .says("no `#version`")
        .says("NUL byte")
        .says("no entry point `main`")
        .says("did you mean `compute`?");
    run.says("warning: this file defines `main`, but it has no stage");
    assert!(project.path("out/good.glsl.spv").exists());
    assert!(
        !project.path("out/lost.comp.spv").exists()
            && !project.path("out/pragma.glsl.spv").exists()
    );
}

#[test]
fn a_spv_file_is_an_input_only_where_it_is_named() {
    let project = package(
        "rules = [{ match = '*', relaxed = true }, { match = 'old/*.spv', name = 'prebuilt' }]",
    );
    project
        .write("shaders/a.comp", shader("", "3"))
        .shader(&["build", "--out", "shaders/old"])
        .success();
    project.write("shaders/a.comp.spv", "left over");
    project.shader(&["build", "--out", "out"]).success().says("2 shaders");
    assert!(project.read("out/shaders.rs").contains("pub mod prebuilt"));

    let bytes = std::fs::read(project.path("out/a.comp.spv")).unwrap();
    project.write(
        "swapped.spv",
        bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>(),
    );
    assert_eq!(width(&project, "swapped.spv"), 3);
    project
        .write("cut.spv", &bytes[..bytes.len() - 6])
        .shader(&["reflect", "cut.spv"])
        .failure()
        .says("cut.spv");
}

#[test]
fn a_rule_for_a_folder_passes_over_its_pictures() {
    let project = package("rules = [{ match = 'legacy', stage = 'compute' }]");
    project
        .write("shaders/legacy/a.txt", shader("", "1"))
        .write("shaders/legacy/lut.png", b"\x89PNG\0\x01");
    project.shader(&["check"]).success().says("1 shader");
}

#[test]
fn two_files_with_one_module_name_are_an_error() {
    let project = package("");
    project.write("shaders/a.comp", shader("", "1")).write("shaders/a.comp.glsl", shader("", "1"));
    project.shader(&["check"]).failure().says("a.comp.glsl").says("`name`");
}
