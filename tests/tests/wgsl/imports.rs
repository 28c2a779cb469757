//! WESL's imports and conditions under the settings.

use std::collections::HashSet;

use shader_tests::Project;

use crate::{package, rust};

const MANUAL: &str = include_str!("../../../docs/wesl.md");

fn calling(import: &str) -> String {
    format!("import {import};\n@compute @workgroup_size(SIZE) fn main() {{}}")
}

#[test]
fn a_path_starts_at_the_shader_folder_the_file_an_include_folder_or_a_library() {
    let library = Project::package("noise-lib", "[package.metadata.shaders]\nexport = 'shaders'");
    library
        .write("src/lib.rs", "")
        .write("shaders/sizes.wesl", "import package::base::N;\nconst SIZE = N;");
    library.write("shaders/base.wesl", "const N = 15;");
    let dependency =
        format!("[dependencies]\nnoise-lib = {{ path = '{}' }}", library.root().display());
    let project = package(&format!("include = ['extra']\n{dependency}"));
    project
        .write("shaders/sizes.wgsl", "const SIZE = 11;")
        .write("extra/sizes.wgsl", "const SIZE = 99;");
    project
        .write("shaders/post/sizes.wesl", "const SIZE = 12;")
        .write("shaders/package.wesl", "const SIZE = 13;");
    project.write("extra/tools/sizes.wgsl", "const SIZE = 14;");
    for (import, size) in [
        ("package::sizes::SIZE", 11),
        ("super::super::sizes::SIZE", 11),
        ("super::sizes::SIZE", 12),
        ("package::SIZE", 13),
        ("tools::sizes::SIZE", 14),
        ("noise_lib::sizes::SIZE", 15),
    ] {
        project.write("shaders/post/a.wesl", calling(import));
        assert!(rust(&project).contains(&format!(".workgroup([{size}, 1, 1])")), "{import}");
    }
    project.write("shaders/post/a.wesl", calling("sizes::SIZE"));
    project.shader(&["check"]).failure().says("begins with `package::`");
}

#[test]
fn variants_decide_code_and_entry_points() {
    let project =
        package("variants = { EXTRA = [false, true], QUALITY = ['LOW', 'HIGH'], N = [2, 3] }");
    let text = "@if(QUALITY_LOW) const SIZE = 4; @else const SIZE = 8;
        @compute @workgroup_size(SIZE, constants::N) fn first() {}
        @if(EXTRA) @compute @workgroup_size(1) fn second() {}";
    let rust = rust(project.write("shaders/a.wesl", text));
    for size in ["4, 2", "4, 3", "8, 2", "8, 3"] {
        assert_eq!(rust.matches(&format!(".workgroup([{size}, 1])")).count(), 2, "{size}");
    }
    assert_eq!(rust.matches(".entry_point(c\"second\")").count(), 4);

    project.write("shaders/a.wesl", text.replace("_LOW", "_LWO"));
    project
        .shader(&["check"])
        .success()
        .says("turns on the flag `QUALITY_LWO`")
        .says("did you mean `QUALITY_LOW`");
    project.write("shaders/a.wesl", text.replace("_LOW", ""));
    project.shader(&["check"]).failure().says("`QUALITY` is no flag");
}

#[test]
fn a_shared_set_is_whole_in_every_shader_that_imports_it_or_is_matched() {
    let project = Project::package(
        "wgsl-sets",
        "[dependencies]
        shader-runtime = { path = '$ROOT/shader-runtime' }
        [package.metadata.shaders]
        language = 'wgsl'
        target = 'wgpu'
        sets.frame = { header = 'frame.wesl', set = 0 }
        sets.steps = { header = 'steps.wgsl', set = 1, match = 'steps.wgsl' }",
    );
    project.write(
        "shaders/frame.wesl",
        "struct Camera { zoom: f32 }
        @group(0) @binding(0) var<uniform> camera: Camera;
        @group(0) @binding(1) var compare: sampler_comparison;",
    );
    project.write("shaders/a.wesl", "import package::frame::camera;\n@fragment fn main() -> @location(0) f32 { return camera.zoom; }");
    project.write(
        "shaders/steps.wgsl",
        "struct Count { n: u32 }
        @group(1) @binding(0) var<storage, read_write> one: Count;
        @group(1) @binding(1) var<storage, read_write> two: Count;
        @compute @workgroup_size(1) fn first() { one.n++; }
        @compute @workgroup_size(1) fn second() { two.n++; }",
    );
    rust(project.write("src/main.rs", ""));
    project.write(
        "src/main.rs",
        "mod shaders { include!(\"../gen/shaders.rs\"); }
        use shaders::{a, frame, sets, steps};
        fn _same<A: shader_runtime::Resources>(frame: a::Set0<A>, steps: steps::first::Set1<A>) -> (sets::frame::Set<A>, steps::second::Set1<A>) { (frame, steps) }
        fn main() {
            let _: a::Camera = frame::Camera::default();
            assert!(a::SHADER.bindings()[1].is_comparison());
            assert_eq!(steps::second::SHADER.bindings().len(), 2);
        }",
    );
    project.cargo(&["run", "--quiet"]).success();
}

#[test]
fn the_example_in_the_manual_builds_each_of_its_variants() {
    let block = |language: &str| {
        let (_, rest) = MANUAL.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let (_, settings) = block("toml").split_once("\n\n").unwrap();
    let project = Project::package("wesl", settings);
    project.write("src/lib.rs", "").write("shaders/lit.wesl", block("wgsl")).write(
        "shaders/common/lights.wesl",
        "struct Light { colour: vec4f }
        fn shade(light: Light, steps: i32) -> vec4f { return light.colour / f32(steps); }",
    );
    let rust = rust(&project);
    assert!(rust.contains("Light; 16]"), "{rust}");
    let files = std::fs::read_dir(project.root().join("gen")).unwrap().flatten();
    let modules = files.filter(|it| it.path().extension().is_some_and(|it| it == "spv"));
    let modules = HashSet::<_>::from_iter(modules.map(|it| std::fs::read(it.path()).unwrap()));
    assert_eq!(modules.len(), 4);
}
