//! Builds `package/`, which holds every shader, and runs the checks in it.

use std::fs;
use std::sync::Mutex;

use shader_tests::{Project, checkout};

use crate::{FRAGMENT, binary, fixture, nested};

/// The cases that say anything about Rust, and whose shaders all compile.
const CASES: &str = "aliased-bindings anonymous-blocks awkward-paths bindless-through-address \
    bool-members-and-constants empty-first-set hlsl-append-counter hlsl-cbuffer-packing \
    hlsl-loose-globals hlsl-matrix-majorness hlsl-needs-legalization hlsl-nested-majorness \
    hlsl-register-classes hlsl-texture-with-sampler long-array-member matrix-strides \
    names-that-collide one-struct-two-layouts optimiser-strips-interface push-constant-ranges \
    runtime-array-element-stride rust-keyword-names same-block-name-across-stages \
    spec-constant-array-length std140-small-element-arrays vec3-runs-and-tail-scalar \
    vertex-input-locations workgroup-size-by-id";

/// Runs `test` on a fresh copy. Copies share a name and a target folder, so they take turns.
fn with_package(test: impl FnOnce(&Project)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();

    let manifest = fs::read_to_string(fixture("package/manifest.toml")).unwrap();
    let project = Project::package("generated-cases", &manifest);
    project.copy(&fixture("package"), "").copy(&fixture("golden"), "shaders/golden");
    for case in CASES.split(' ') {
        project.copy(&checkout().join("tests/cases").join(case), format!("shaders/cases/{case}"));
    }
    let hostile = "\"); compile_error!(\"x\"); //\n*/`\r\\ \u{202e}{}";
    let names = binary::module(&[hostile], hostile, hostile, [hostile; 2]);
    project.write("shaders/hostile/names.spv", names);
    project.write("shaders/hostile/`'); fn x() {} #[a] {{.frag", FRAGMENT);
    if cfg!(unix) {
        project.write("shaders/hostile/\"\n compile_error!{}\u{202e}.frag", FRAGMENT);
    }
    let two = binary::module(&["first", "second"], "First", "data", ["a", "b"]);
    project.write("shaders/two.spv", two).write("shaders/pipelines/mod/2d.frag", FRAGMENT);
    project.write("shaders/deep.comp", nested(62));
    project.shader(&["build", "--out", "generated"]).success();
    test(&project);
}

fn set_edition_2021(project: &Project) {
    let manifest = project.read("Cargo.toml");
    project.write("Cargo.toml", manifest.replace("edition = \"2024\"", "edition = \"2021\""));
}

#[test]
fn what_is_right_compiles_and_holds_and_what_is_wrong_does_not_compile() {
    with_package(|project| {
        project.cargo(&["test", "--test", "checks"]).success().says(" 0 failed; 0 ignored");

        let mut run = project.cargo(&["build", "--examples", "--keep-going"]);
        let mut expected = 0;
        for file in fs::read_dir(project.path("examples")).unwrap() {
            for line in project.read(file.unwrap().path()).lines() {
                if let Some(message) = line.trim().strip_prefix("// error: ") {
                    run = run.says(message);
                    expected += 1;
                }
            }
        }
        assert_eq!(run.stderr.matches("\nerror[E").count(), expected, "{}", run.stderr);

        set_edition_2021(project);
        project.cargo(&["build", "--lib"]).success();
    });
}

#[test]
#[ignore = "needs clippy"]
fn clippy_and_rustdoc_find_nothing() {
    with_package(|project| {
        project.cargo(&["clippy", "--lib"]).success();
        project.cargo(&["doc", "--no-deps"]).success();
        set_edition_2021(project);
        project.cargo(&["clippy", "--lib"]).success();
    });
}
