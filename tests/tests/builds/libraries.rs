//! Headers from other crates.

use shader_tests::Project;

use crate::{BUILD, BUILD_RS, MACROS, PRINT_ALL, RUNTIME, assert_nothing_reruns, run, shader};

#[test]
fn headers_come_from_workspace_and_git_dependencies() {
    let remote = Project::package(
        "git-noise",
        &format!(
            "links = 'git-noise'\n[build-dependencies]\n{BUILD}\n[package.metadata.shaders]\nexport = 'headers'"
        ),
    );
    // A git dependency would take the path for one inside its own repository.
    let manifest = remote
        .read("Cargo.toml")
        .lines()
        .map(|line| if line.starts_with("shader-build") { "shader-build = '0.1'" } else { line })
        .collect::<Vec<_>>()
        .join("\n");
    remote.write("Cargo.toml", manifest).write("build.rs", BUILD_RS).write("src/lib.rs", "");
    remote
        .write("headers/noise.glsl", "#include \"seed.glsl\"")
        .write("headers/seed.glsl", "#define NOISE 100");
    let url = remote.commit_all("");

    let dependencies = format!(
        "{RUNTIME}\n{MACROS}\ngit-noise = {{ git = '{url}' }}\nlight = {{ path = 'light', package = 'our-lighting' }}"
    );
    let project = Project::package(
        "library-user",
        &format!(
            "[workspace]\n[dependencies]\n{dependencies}\n[build-dependencies]\n{BUILD}\n[patch.crates-io]\n{BUILD}"
        ),
    );
    let library = |name: &str, more: &str| {
        format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[package.metadata.shaders]\nexport = 'glsl'\n{more}"
        )
    };
    project
        .write(
            "light/Cargo.toml",
            library("our-lighting", "[dependencies]\nunits = { path = '../units' }"),
        )
        .write("light/src/lib.rs", "");
    project.write("units/Cargo.toml", library("units", "")).write("units/src/lib.rs", "");
    project
        .write("light/glsl/light.glsl", "#include <units/lux.glsl>\n#define LIGHT (10 + LUX)")
        .write("units/glsl/lux.glsl", "#define LUX 1");
    project.write("shaders/a.comp", shader("#include <git_noise/noise.glsl>", "NOISE"));
    project.write("shaders/b.comp", shader("#include <light/light.glsl>", "LIGHT"));
    let call = "shader_macros::include_shader!(mod b = \"shaders/b.comp\");\nconst _: () = assert!(b::WORKGROUP_SIZE[0] == shaders::b_comp::WORKGROUP_SIZE[0]);";
    project.write("build.rs", BUILD_RS).write("src/main.rs", format!("{PRINT_ALL}\n{call}"));

    assert_eq!(run(&project).success().stdout, "a.comp=100 b.comp=11 ");
    let lock = project.read("Cargo.lock");
    assert_nothing_reruns(&project);
    project.write("units/glsl/lux.glsl", "#define LUX 2");
    let rebuilt = run(&project).success();
    assert_eq!((rebuilt.compiled(), &*rebuilt.stdout), (vec!["b.comp"], "a.comp=100 b.comp=12 "));
    assert_eq!(project.read("Cargo.lock"), lock);

    // The command finds the same headers, and so the same cache entries.
    let checked = project.shader(&["check", "-v"]).success().says("cached a.comp");
    assert_eq!(checked.compiled(), [""; 0]);
}
