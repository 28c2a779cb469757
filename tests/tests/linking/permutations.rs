//! The `presets` setting, and a pipeline's own defines.

use crate::{build, generate, package};

const BLUR: (&str, &str) =
    ("blur.comp", "layout(binding = 0) buffer B { vec2 v; };\nvoid main() { v = DIR; }");
const PRESETS: &str =
    "presets = { horizontal = { DIR = 'vec2(1, 0)' }, top-down = { DIR = 'vec2(0, 1)' } }";

#[test]
fn each_preset_is_a_file_and_a_member_of_one_enum() {
    let project = package(PRESETS, &[BLUR]);
    let rust = generate(&project);
    assert!(
        rust.contains("pub mod top_down {") && rust.contains("preset: Preset::TopDown"),
        "{rust}"
    );
    let read =
        |name| std::fs::read(project.path(format!("out/blur.comp.preset-{name}.spv"))).unwrap();
    assert_ne!(read("horizontal"), read("top-down"));
}

#[test]
fn a_changed_preset_makes_its_vendored_result_stale() {
    let project = package(PRESETS, &[BLUR]);
    project.shader(&["vendor"]).success();
    project.set_manifest(
        "linking",
        &format!("[package.metadata.shaders]\n{}", PRESETS.replace("(0, 1)", "(0, 2)")),
    );
    let run = build(&project).success().says("the vendored result is out of date");
    assert_eq!(run.compiled().len(), 1);
}

#[test]
fn a_preset_may_decide_the_entry_points() {
    let text = "#if SECOND\n[numthreads(1, 1, 1)] void second() {}\n#endif\n[numthreads(1, 1, 1)] void first() {}";
    let project = package("presets = { one = {}, two = { SECOND = true } }", &[("a.hlsl", text)]);
    generate(&project);
    assert!(project.path("out/a.hlsl.second.preset-two.spv").exists());
    assert!(!project.path("out/a.hlsl.second.preset-one.spv").exists());
}

#[test]
fn mistakes_in_presets_are_named() {
    let with = |settings: &str| build(&package(settings, &[BLUR]));
    with(&format!("{PRESETS}\nvariants.DIR = [1, 2]"))
        .failure()
        .says("both `variants` and `presets` set `DIR`");
    with("presets.'a/b' = { DIR = 1 }").failure().says("cannot be the name of a preset");
    with("presets = { a = { DIR = 'vec2(0)' }, b = { DIR = 'oops' } }")
        .failure()
        .says("in the variant preset = b");
    with("presets = { a = { DIR = 'vec2(0)', DRI = 1 }, b = { DIR = 'vec2(0)' } }")
        .success()
        .says("`presets.DRI` has no effect")
        .says("every preset gives the same SPIR-V");
}

#[test]
fn a_file_that_needs_a_pipelines_defines_is_built_only_for_it() {
    let settings =
        "pipelines.across = { stages = ['blur.comp'], defines = { DIR = 'vec2(1, 0)' } }";
    let project = package(settings, &[BLUR]);
    generate(&project);
    assert!(
        project.path("out/blur.comp.for-across.spv").exists()
            && !project.path("out/blur.comp.spv").exists()
    );
    project.shader(&["check", "shaders/blur.comp"]).success();
    project.shader(&["vendor"]).success();
    assert_eq!(build(&project).success().compiled(), [""; 0]);

    // Once it can stand alone, it has its own module too.
    project.write(
        "shaders/blur.comp",
        format!("#version 460\n#ifndef DIR\n#define DIR vec2(0)\n#endif\n{}", BLUR.1),
    );
    project.shader(&["vendor"]).success();
    generate(&project);
    assert!(project.path("out/blur.comp.spv").exists());
}

#[test]
fn mistakes_in_a_pipelines_defines_are_named() {
    let with =
        |pipeline: &str| build(&package(&format!("{PRESETS}\npipelines.p = {pipeline}"), &[BLUR]));
    with("{ stages = ['blur.comp'], defines.preset = 'up' }")
        .failure()
        .says("`preset` as up, which is not among");
    with("{ stages = ['blur.comp'], defines.DIR = 'oops' }").failure().says("blur.comp:3");
    with("{ stages = ['blurr.comp'], defines.DIR = 1 }")
        .failure()
        .says("did you mean `blur.comp`?");
    with("{ stages = ['blur.comp'], defines.DRI = 1 }")
        .success()
        .says("`pipelines.DRI` has no effect");
    with("{ stages = ['blur.comp'], define.DIR = 1 }").failure().says("did you mean `defines`?");
    with("{ defines.DIR = 1 }").failure().says("the pipeline `p` has no stages");
}

#[test]
fn a_stage_may_have_its_entry_point_only_with_the_defines_of_its_pipeline() {
    let settings = "pipelines.trace = { stages = ['rt/a.comp'], defines = { TRACE = true } }";
    let rust =
        generate(&package(settings, &[("rt/a.comp", "#ifdef TRACE\nvoid main() {}\n#endif")]));
    // Beside the pipeline's own items, the folder would clash with the runtime's short name.
    assert!(rust.contains("pipelines::trace::stages::rt::a_comp::SHADER"), "{rust}");
    assert_eq!(rust.matches("&rt::info(").count(), 1);
    assert!(rust.contains(".variant(\"pipeline=trace\")"));
}
