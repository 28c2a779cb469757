//! Each change gives the right result on the next build, and compiles only what it touches.

use std::fs;

use shader_tests::Project;

use crate::{assert_nothing_reruns, run, script_manifest, script_package, shader};

#[track_caller]
fn expect(project: &Project, compiled: &[&str], printed: &str) {
    let run = run(project).success();
    assert_eq!((run.compiled(), run.stdout.trim()), (compiled.to_vec(), printed), "{}", run.stderr);
}

#[test]
fn every_kind_of_change_is_seen() {
    const SETTINGS: &str = "include = ['overrides', 'defaults']\n";
    let project = script_package("staleness", SETTINGS);
    project.write("shaders/a.comp", shader("#include \"lib/outer.glsl\"", "INNER"));
    project.write(
        "shaders/lib/outer.glsl",
        "#include \"inner.glsl\"\n#if 0\n#include \"unused.glsl\"\n#endif",
    );
    project.write("shaders/lib/inner.glsl", "#define INNER 1").write("shaders/lib/unused.glsl", "");
    project.write("shaders/b.comp", shader("#include <quality.glsl>", "QUALITY"));
    project.write("defaults/quality.glsl", "#define QUALITY 2");
    project.write("shaders/c.comp", shader("", "3"));
    expect(&project, &["a.comp", "b.comp", "c.comp"], "a.comp=1 b.comp=2 c.comp=3");
    // Windows cannot watch for the absent `overrides`, and reruns the script to be safe.
    if cfg!(unix) {
        assert_nothing_reruns(&project);
    }

    project.write("shaders/c.comp", shader("#ifndef C\n#define C 4\n#endif", "C"));
    expect(&project, &["c.comp"], "a.comp=1 b.comp=2 c.comp=4");
    project.write("shaders/lib/inner.glsl", "#define INNER 5");
    expect(&project, &["a.comp"], "a.comp=5 b.comp=2 c.comp=4");
    project.write("shaders/lib/unused.glsl", "#error");
    expect(&project, &[], "a.comp=5 b.comp=2 c.comp=4");
    project.write("defaults/quality.glsl", "#define QUALITY 6");
    expect(&project, &["b.comp"], "a.comp=5 b.comp=6 c.comp=4");

    project.write("shaders/new/d.comp", shader("", "7"));
    expect(&project, &["new/d.comp"], "a.comp=5 b.comp=6 c.comp=4 new/d.comp=7");
    fs::rename(project.path("shaders/new/d.comp"), project.path("shaders/new/e.comp")).unwrap();
    expect(&project, &["new/e.comp"], "a.comp=5 b.comp=6 c.comp=4 new/e.comp=7");
    fs::remove_file(project.path("shaders/new/e.comp")).unwrap();
    expect(&project, &[], "a.comp=5 b.comp=6 c.comp=4");

    // The shadowing header comes in a folder that did not exist, beside `Cargo.toml`.
    project.write("overrides/quality.glsl", "#define QUALITY 8");
    expect(&project, &["b.comp"], "a.comp=5 b.comp=8 c.comp=4");
    fs::remove_file(project.path("overrides/quality.glsl")).unwrap();
    expect(&project, &[], "a.comp=5 b.comp=6 c.comp=4");
    project.write("overrides/quality.glsl", "#define QUALITY 9");
    expect(&project, &["b.comp"], "a.comp=5 b.comp=9 c.comp=4");

    let rule = "rules = [{ match = 'c.comp', defines = { C = 10 } }]";
    project.set_manifest("staleness", &script_manifest(&format!("{SETTINGS}{rule}")));
    expect(&project, &["c.comp"], "a.comp=5 b.comp=9 c.comp=10");
    assert_nothing_reruns(&project);

    // A failure leaves nothing behind that the next build could take for a success.
    project.write("shaders/lib/inner.glsl", "#define INNER oops");
    for _ in 0..2 {
        run(&project).failure().says("oops");
    }
    project.write("shaders/lib/inner.glsl", "#define INNER 1");
    expect(&project, &[], "a.comp=1 b.comp=9 c.comp=10");

    project.cargo(&["clean", "-p", "staleness"]).success();
    let after_clean = run(&project).success().says("cached a.comp");
    assert_eq!(
        (after_clean.compiled(), after_clean.stdout.trim()),
        (vec![], "a.comp=1 b.comp=9 c.comp=10")
    );
}
