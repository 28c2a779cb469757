//! The cache and vendored results.

use crate::package;
use shader_tests::Project;

fn importing(settings: &str) -> Project {
    let project = package(settings);
    let imports = String::from_iter(
        ('a'..='f').map(|name| format!("const {name}_own = package::lib::{name}::N;\n")),
    );
    project.write("shaders/main.wesl", imports + "@compute @workgroup_size(a_own) fn main() {}");
    for name in 'a'..='f' {
        project.write(format!("shaders/lib/{name}.wgsl"), "const N = 2;");
    }
    project
}

#[test]
fn an_edit_to_a_module_or_one_that_hides_it_compiles_again() {
    let project = importing("");
    let build = |size: u32| {
        let run = project.shader(&["build", "--out", "gen", "--verbose"]).success();
        assert!(project.read("gen/shaders.rs").contains(&format!(".workgroup([{size}, 1, 1])")));
        run.compiled().len()
    };
    assert_eq!((build(2), build(2)), (1, 0));
    project.write("shaders/lib/a.wgsl", "const N = 3;");
    assert_eq!(build(3), 1);
    project.write("shaders/lib/a.wesl", "const N = 4;").write("shaders/lib/other.wesl", "");
    assert_eq!((build(4), build(4)), (1, 0));
}

#[test]
fn every_compile_gives_the_same_bytes() {
    let vendored = [0; 4].map(|_| {
        let project = importing("target = 'wgpu'");
        project.shader(&["vendor"]).success();
        project.read("vendored-shaders/shaders/main.wesl.json")
    });
    assert!(vendored.iter().all(|it| *it == vendored[0]));
}

#[test]
fn vendored_results_build_with_no_feature_and_a_stale_one_names_it() {
    let project = importing("");
    let manifest = "[package.metadata.shaders]
        language = 'wgsl'
        target = 'wgpu'
        backends = ['vulkan', 'webgpu']
        constants = ['lib/b.wgsl']
        rules = [{ match = 'optional.wesl', variants = { EXTRA = [false, true] } }]
        [dependencies]
        shader-runtime = { path = '$ROOT/shader-runtime' }
        [build-dependencies]
        shader-build = { path = '$ROOT/shader-build', default-features = false }";
    project.set_manifest("wgsl-vendored", manifest);
    project.write("build.rs", "fn main() { shader_build::build(); }");
    project.write(
        "shaders/optional.wesl",
        "@fragment fn first() {}\n@if(EXTRA) @fragment fn second() {}",
    );
    project.write(
        "src/main.rs",
        "mod shaders { shader_runtime::include_generated!(); }
        fn main() {
            let text = shaders::main::SHADER.wgsl().unwrap().source();
            println!(\"{} shaders, {}: {text}\", shaders::ALL.len(), shaders::lib::b::N);
        }",
    );
    project.shader(&["vendor"]).success();
    project
        .cargo(&["run"])
        .success()
        .says("4 shaders, 2:")
        .says("@workgroup_size(a_own)")
        .never_says("out of date");
    project.write("shaders/lib/c.wgsl", "const N = 5;");
    project.cargo(&["check"]).failure().says("lib/c.wgsl changed").says("the `wesl` feature");
}
