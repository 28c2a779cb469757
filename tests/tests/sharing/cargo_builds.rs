//! The shared compilers as the real Cargo builds them, or fails to.

use std::fs;

use shader_tests::{Project, Run, checkout, files_below};

use crate::{bare_command, package};

#[test]
fn each_failure_gives_its_cause_once_and_the_ways_out() {
    let project = Project::empty();
    project
        .write("a.comp", "#version 450\nvoid main() {}")
        .write("b.comp", "#version 460\nvoid main() {}");
    let path = |name: &str| project.path(name).to_str().unwrap().to_owned();
    for (variables, cause) in [
        (vec![("HOST_CXX", path("no-such-compiler"))], "no working C++ compiler"),
        (
            vec![("CARGO_HOME", path("empty")), ("CARGO_NET_OFFLINE", "true".into())],
            "cannot be downloaded",
        ),
        (vec![("SHADER_TOOLCHAIN_DIR", path("a.comp/below"))], "cannot be written"),
        (vec![("CARGO", path("no-such-cargo"))], "Cargo does not start"),
    ] {
        let run =
            Run::of(bare_command(&project).args(["check", "a.comp", "b.comp"]).envs(variables));
        let run =
            run.failure().says(cause).says("compiler = \"bundled\"").says("cargo shader vendor");
        assert_eq!(
            run.stderr.matches("error: cannot use the shared glslang").count(),
            1,
            "{}",
            run.stderr
        );
        assert!(run.stderr.matches("building the shared").count() <= 1, "{}", run.stderr);
    }
}

#[test]
fn the_shared_package_is_locked_to_the_versions_of_the_workspace() {
    let read = |name: &str| fs::read_to_string(checkout().join(name)).unwrap();
    let (workspace, shared) = (read("Cargo.lock"), read("shader-worker/shared/lock.toml"));
    let checksums: Vec<_> = shared.lines().filter(|line| line.starts_with("checksum")).collect();
    assert!(checksums.len() > 10);
    for checksum in checksums {
        assert!(
            workspace.contains(checksum),
            "docs/architecture.md says how to renew it: {checksum}"
        );
    }
    let worker = read("shader-worker/Cargo.toml");
    for pin in read("shader-worker/shared/manifest.toml").lines().filter(|it| it.contains("\"=")) {
        assert!(worker.contains(pin), "{pin}");
    }
}

/// The user's build has a wrapper, flags and settings, any of which would break or stall ours.
#[test]
#[ignore = "builds all the C++, and needs ccache to do that in a minute"]
fn a_build_script_builds_them_whatever_its_own_settings_and_gets_the_hermetic_bytes() {
    let hermetic = package::checkout("hermetic");
    let manifest = hermetic.read("Cargo.toml").replace("compiler = 'shared'", "");
    hermetic.write("Cargo.toml", manifest.replace("'emit'", "'hlsl', 'optimize', 'spirv-cross'"));
    let expected = hermetic.cargo(&["run"]).success().stdout;

    let project = package::checkout("really-shared");
    // The script takes these on only after Cargo has started it, so the workspace's builds are reused.
    let hostile = [
        ("CARGO_ENCODED_RUSTFLAGS", "--no-such-flag"),
        ("RUSTC_WRAPPER", "false"),
        ("RUSTC_WORKSPACE_WRAPPER", "false"),
        ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown"),
        ("CARGO_BUILD_BUILD_DIR", Project::target_dir().to_str().unwrap()),
        ("CARGO_PROFILE_WORKER_PANIC", "never"),
        ("CXXFLAGS", "--no-such-flag"),
        ("DOCS_RS", "1"),
    ]
    .map(|(name, value)| format!("unsafe {{ std::env::set_var({name:?}, {value:?}) }};"));
    project
        .write("build.rs", format!("fn main() {{ {} shader_build::build(); }}", hostile.concat()));
    project.write("inner/.cargo/config.toml", "not even TOML");
    let store = project.path("inner/store");
    let run_with = |jobs: &str, parts_built: usize| {
        let mut cargo = project.command(env!("CARGO"));
        cargo.args(["run", "-vv", "--jobs", jobs]).env("SHADER_TOOLCHAIN_DIR", &store);
        let run = Run::of(&mut cargo).success();
        assert_eq!(
            run.stderr.matches("building the shared").count(),
            parts_built,
            "{}",
            run.stderr
        );
        let printed = run.stdout.lines().filter(|line| !line.starts_with('['));
        assert!(printed.eq(expected.lines()), "{}", run.stdout);
    };
    run_with("default", 3);
    // The script then holds the only job that there is.
    let tools = files_below(&store).into_iter().find(|file| file.ends_with("spirv-tools"));
    fs::write(tools.unwrap(), "damaged").unwrap();
    project.shader(&["cache", "clean"]).success();
    project.write("shaders/sizes.glsl", project.read("shaders/sizes.glsl"));
    run_with("1", 1);

    let second = package::checkout("really-shared-too");
    let mut cargo = second.command(env!("CARGO"));
    cargo.arg("run").env("SHADER_TOOLCHAIN_DIR", &store).env("HOST_CXX", "false");
    assert_eq!(Run::of(&mut cargo).success().stdout, expected);
}
