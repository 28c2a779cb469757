//! Other extensions, several stages in a file, and older GLSL.

use serde_json::{Value, json};
use shader_tests::Project;

use crate::snippet;

const MAIN: &str = "#version 450\nvoid main() {}";

fn package(settings: &str) -> Project {
    let project = Project::package("inputs", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("src/lib.rs", "");
    project
}

fn reflect(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(
        &project.shader(&[&["reflect", "--json"], arguments].concat()).success().stdout,
    )
    .unwrap()
}

#[test]
fn a_folder_outside_a_package_names_its_vs_files() {
    Project::fault("inputs/vs-and-fs").shader(&["check", "."]).failure().says("a.vs:2");
}

#[test]
fn each_extension_has_its_stage_unless_the_text_says_otherwise() {
    let geometry =
        "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {}";
    let marked = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}";
    for (name, text, stage) in [
        ("a.vs", MAIN, "vertex"),
        ("a.vsh", MAIN, "vertex"),
        ("a.fs", MAIN, "fragment"),
        ("a.fsh", MAIN, "fragment"),
        ("a.gs", geometry, "geometry"),
        ("a.cs", MAIN, "compute"),
        ("a.fs", marked, "compute"),
    ] {
        let project = Project::empty();
        assert_eq!(
            reflect(project.write(name, text), &[name])["entry_points"][0]["stage"],
            stage,
            "{name}"
        );
    }
}

#[test]
fn a_package_must_ask_for_them() {
    let two = snippet("found-glsl.md", "glsl", 0);
    let with = |settings: &str| {
        let project = package(settings);
        project
            .write("shaders/a.vs", MAIN)
            .write("shaders/deep/a.fs", MAIN)
            .write("shaders/crt.glsl", &two);
        project.write("shaders/Tool.cs", "class Tool {}");
        project.shader(&["check", "--verbose"]).success()
    };
    for settings in ["", "rules = [{ match = '*', optimize = 'size' }]"] {
        let run = with(settings)
            .says("add `{ match = \"**/*.vs\" }` to `rules`")
            .says("{ match = \"crt.glsl\" }");
        assert_eq!(run.never_says("Tool.cs").compiled(), [""; 0]);
    }
    for settings in [
        "rules = [{ match = '**/*.vs' }, { match = '**/*.fs' }, { match = 'crt.glsl' }]",
        "pipelines = { a = ['a.vs', 'deep/a.fs'], crt = ['crt.glsl'] }",
    ] {
        let run = with(settings).never_says("warning");
        assert_eq!(run.compiled(), ["a.vs", "crt.glsl:fragment", "crt.glsl:vertex", "deep/a.fs"]);
    }
}

#[test]
fn each_stage_of_a_file_is_the_module_that_it_would_be_alone() {
    let project = Project::fault("inputs/stages-in-one-file");
    project.write("a.vert", "#version 450\nvoid main(){ gl_Position=vec4(0); }");
    project
        .write("a.frag", "#version 450\nlayout(location=0) out vec4 c;\nvoid main(){ c=vec4(1); }");
    project.shader(&["build", ".", "--out", "out"]).success().never_says("warning");
    let module = |name: &str| std::fs::read(project.path(format!("out/{name}.spv"))).unwrap();
    assert!(
        module("two.glsl.vertex") == module("a.vert")
            && module("two.glsl.fragment") == module("a.frag")
    );

    let two = project.read("two.glsl");
    for (text, said) in [
        (two.replace("vec4(1)", "nothing"), "in the entry point `fragment`"),
        (two.replace("main(){ c", "mian(){ c"), "no `main` after `#pragma stage fragment`"),
        (two.replace("stage fragment", "stage fragmnet"), "did you mean `fragment`"),
        (
            two.replace("#pragma stage fragment", "#if 1\n#pragma stage fragment\n#endif"),
            "inside an `#if`",
        ),
    ] {
        project.write("two.glsl", text).shader(&["check", "two.glsl"]).failure().says(said);
    }
}

#[test]
fn such_files_can_be_vendored() {
    let project = package("pipelines = { a = ['a.vs', 'a.fs'], crt = ['crt.glsl'] }");
    project.write("shaders/a.vs", MAIN).write("shaders/a.fs", MAIN);
    let two = snippet("found-glsl.md", "glsl", 0);
    project.write("shaders/crt.glsl", &two).shader(&["vendor"]).success();
    project.shader(&["check"]).success().says("4 vendored");
    project.write("shaders/crt.glsl", two.replace("(gain)", "(2.0 * gain)"));
    project.shader(&["vendor", "--check"]).failure();
}

#[test]
fn es_300_builds_and_sees_its_own_version() {
    let project = Project::fault("inputs/glsl-es-300");
    let run = project
        .shader(&["check", "es300.frag"])
        .failure()
        .says("`relaxed = true` and `auto-bind = true`");
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    let found = reflect(&project, &["es300.frag", "--relaxed", "--auto-bind"]);
    assert_eq!(found["bindings"].as_array().unwrap().len(), 2);

    project.write("size.glsl", "#if __VERSION__ == 300\n#define SIZE (__VERSION__ / 100)\n#endif");
    let block = "layout(binding = 0) uniform Block { highp vec4 all[SIZE]; };";
    project.write(
        "a.vert",
        format!("#version 300 es\n#include \"size.glsl\"\n{block}\nvoid main() {{}}"),
    );
    for flags in [&[][..], &["--auto-bind"]] {
        assert_eq!(
            reflect(&project, &[&["a.vert"], flags].concat())["bindings"][0]["block"]["size"],
            json!(48)
        );
    }
}

#[test]
fn the_recipe_for_a_snippet_builds() {
    let project = package("");
    project.write("shaders/toy.frag", snippet("found-glsl.md", "glsl", 1));
    project.write(
        "shaders/toy.glsl",
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, sin(iTime), 1); }",
    );
    assert_eq!(
        project.shader(&["check", "--verbose"]).success().never_says("warning").compiled(),
        ["toy.frag"]
    );
}

#[test]
fn a_header_that_defines_main_stays_a_header() {
    let project = package("rules = [{ match = ['*.vs', '*.glsl'], defines.A = 1 }]");
    project.write("shaders/body.vs", "void main() { gl_Position = vec4(A); }");
    project.write("shaders/body.glsl", "#ifdef A\n#pragma stage vertex\n#endif\nvoid main() {}");
    project.write("shaders/a.vs", "#version 450\n#include \"body.vs\"");
    project.write("shaders/b.vert", "#version 450\n#include \"body.glsl\"");
    assert_eq!(project.shader(&["check", "--verbose"]).success().compiled(), ["a.vs", "b.vert"]);
    project
        .write("shaders/c.vs", MAIN.replace("main", "mian"))
        .shader(&["check"])
        .failure()
        .says("no entry point");
}
