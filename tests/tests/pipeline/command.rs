//! The flags, output and exit statuses of `cargo shader`.

use serde_json::{Value, json};
use shader_tests::{Project, Run};

use crate::{package, reflect, shader};

#[test]
fn wrong_calls_exit_with_two() {
    let project = Project::empty();
    project.write("a.comp", shader("", "1"));
    for (call, said) in [
        ("build absent", "no file or folder `absent`"),
        ("build a.comp --target vulkan13", "did you mean `vulkan1.3`?"),
        ("build a.comp -D a-b", "not an identifier"),
        ("build a.comp --nonsense", "--nonsense"),
        ("build a.comp --entry a=compute --entry b", "`--entry b` needs a stage"),
        ("reflect .", "is a folder"),
        ("check", "Cargo.toml"),
    ] {
        assert_eq!(
            project.shader(&call.split(' ').collect::<Vec<_>>()).says(said).status,
            Some(2),
            "{call}"
        );
    }
}

#[test]
fn flags_win_over_the_package_around_a_path() {
    let project = package("defines = { A = 1, B = 10 }");
    project
        .write("shaders/deep/a.txt", shader("#include <c.glsl>", "A + B + C + D"))
        .write("far/c.glsl", "#define C 100");
    let flags = [
        "shaders/deep/a.txt",
        "--stage",
        "compute",
        "-DB=20",
        "-D",
        "D",
        "-I",
        "far",
        "--entry",
        "run",
    ];
    let entry = &reflect(&project, &flags)["entry_points"][0];
    assert_eq!((&entry["name"], &entry["workgroup_size"]), (&json!("run"), &json!([122, 1, 1])));
}

#[test]
fn targets_set_the_spirv_version() {
    let project = Project::empty();
    project.write("a.comp", shader("", "1"));
    for (target, minor) in [
        ("vulkan1.0", 0),
        ("vulkan1.1", 3),
        ("vulkan1.2", 5),
        ("vulkan1.3", 6),
        ("vulkan1.4", 6),
        ("opengl4.5", 0),
    ] {
        project
            .shader(&["shader", "build", "a.comp", "--out", "out", "--target", target])
            .success();
        assert_eq!(std::fs::read(project.path("out/a.comp.spv")).unwrap()[5], minor, "{target}");
    }
}

#[test]
fn check_prints_json_for_editors() {
    let project = package("");
    project.write("shaders/a.comp", shader("int x = missing;", "1"));
    let run = project.shader(&["check", "--json"]).failure();
    let lines: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [error, end] = &lines[..] else { panic!("{}", run.stdout) };
    let place = ["event", "severity", "line", "column", "end_column"].map(|key| error[key].clone());
    assert_eq!(json!(place), json!(["diagnostic", "error", 2, 9, 16]));
    assert!(std::path::Path::new(error["file"].as_str().unwrap()).is_file());
    assert_eq!(*end, json!({ "event": "finished", "success": false }));
}

#[test]
fn a_workspace_is_built_whole_or_by_package() {
    let project = Project::empty();
    let workspace = "[workspace]\nmembers = ['one', 'two', 'plain']\nresolver = '3'";
    project.write("Cargo.toml", workspace);
    for name in ["one", "two", "plain"] {
        project
            .write(
                format!("{name}/Cargo.toml"),
                format!("[package]\nname = '{name}'\nedition = '2024'"),
            )
            .write(format!("{name}/src/lib.rs"), "");
    }
    project
        .write("one/shaders/a.comp", shader("", "1"))
        .write("two/shaders/b.comp", shader("", "2"));
    assert_eq!(project.shader(&["check", "-v", "-p", "two"]).success().compiled(), ["b.comp"]);
    Run::of(project.shader_command().arg("check").current_dir(project.path("one/src")))
        .success()
        .says("1 shader");
    project.shader(&["build", "--out", "out"]).success().says("2 shaders");
    assert!(
        project.path("out/one/a.comp.spv").exists() && project.path("out/two/shaders.rs").exists()
    );
    assert_eq!(project.shader(&["check", "-p", "three"]).status, Some(2));

    project.write("Cargo.toml", format!("{workspace}\ndefault-members = ['one']"));
    project.shader(&["check"]).success().says("2 shaders");
    project.shader(&["check", "--manifest-path", "Cargo.toml"]).success().says("2 shaders");
    let two = project.shader(&["check", "-v", "--manifest-path", "two/Cargo.toml"]).success();
    two.says("b.comp").never_says("a.comp");
}

#[test]
fn verbose_mode_says_why_the_cache_missed() {
    let project = Project::empty();
    project
        .write("s/a.comp", shader("#include <w.glsl>", "W"))
        .write("s/w.glsl", "#define W 1")
        .write("first/other.glsl", "");
    let check = |more: &[&str]| {
        project.shader(&[&["check", "-v", "s", "-I", "first"], more].concat()).success()
    };
    check(&[]).says("compiled a.comp: it was not built here before");
    check(&[]).says("cached a.comp");
    project.write("s/w.glsl", "#define W 2");
    check(&[]).says("compiled a.comp: w.glsl changed");
    project.write("first/w.glsl", "#define W 3");
    check(&[]).says("it now includes <include 0>/w.glsl; it no longer includes w.glsl");
    check(&["-DX"]).says("compiled a.comp: its settings changed");

    let entries = || {
        serde_json::from_str::<Value>(&project.shader(&["cache", "--json"]).success().stdout)
            .unwrap()["entries"]
            .as_u64()
            .unwrap()
    };
    assert!(entries() > 0);
    project.write("../cache/entries/0/notes.txt", "not ours").shader(&["cache", "clean"]).success();
    assert_eq!((entries(), &*project.read("../cache/entries/0/notes.txt")), (0, "not ours"));
    Run::of(project.shader_command().args(["check", "-v", "s"]).env("SHADER_CACHE", "off"))
        .success()
        .says("there is no cache");
    assert_eq!(entries(), 0);
}

#[test]
fn vendor_leaves_a_folder_that_is_not_its_own() {
    let project = package("vendor-dir = 'assets'");
    project.write("shaders/a.comp", shader("", "1")).write("assets/level.json", "{}");
    project.shader(&["vendor"]).failure().says("did not write");
    assert_eq!(project.read("assets/level.json"), "{}");
}

#[test]
fn build_overwrites_no_rust_but_its_own() {
    let project = Project::empty();
    project.write("a.comp", shader("", "1")).write("src/shaders.rs", "// By hand.");
    project.shader(&["build", "a.comp", "--out", "src"]).failure().says("was not generated");
    assert_eq!(project.read("src/shaders.rs"), "// By hand.");
}
