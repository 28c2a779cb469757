//! Real shaders: `SHADER_CORPUS_DIR` names the `shaders` folder of SaschaWillems/Vulkan.

use shader_tests::{Project, folder_from};

const MANIFEST: &str = r#"
[package.metadata.shaders]

[dependencies]
headless = { path = "$ROOT/examples/headless" }
shader-runtime = { path = "$ROOT/shader-runtime", features = ["ash-038"] }
"#;

#[test]
#[ignore = "needs SHADER_CORPUS_DIR, a Vulkan driver and the validation layers"]
fn a_device_from_the_requirements_alone_takes_each_shader() {
    let project = Project::package("corpus-requirements", MANIFEST);
    project.copy(&folder_from("SHADER_CORPUS_DIR").join("glsl"), "shaders");
    project.write("src/device.rs", include_str!("device.rs"));
    project.write("src/main.rs", include_str!("corpus_program.rs"));
    project.shader(&["build", "--out", "gen"]).success();
    let run = project.cargo(&["run", "--offline", "--quiet"]).success();
    println!("{}", run.stdout);
    let (created, rest) = run.stdout.lines().last().unwrap().split_once(' ').unwrap();
    assert!(rest.starts_with("of 347 "), "{rest}");
    // Requirements that are too strict must not pass by refusing the device.
    assert!(created.parse::<usize>().unwrap() > 300);
}
