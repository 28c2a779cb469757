//! Installs the command as a user would, and builds a new project with it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use shader_tests::{Project, Run, checkout};

const CRATES: [&str; 6] = [
    "shader-worker",
    "shader-build",
    "shader-macros",
    "shader-runtime",
    "shader-reload",
    "cargo-shader",
];

/// Cargo in `folder`, with the installed command on its path.
fn cargo(project: &Project, folder: &str, arguments: &[&str]) -> Run {
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(
        [project.path("installed/bin")].into_iter().chain(std::env::split_paths(&path)),
    )
    .unwrap();
    let mut command = project.command(env!("CARGO"));
    // As the workspace has it, so that what it built is reused.
    let profile = ["--config", "profile.dev.package.'*'.debug=false"];
    command
        .current_dir(project.path(folder))
        .env("PATH", path)
        .env("CARGO_PROFILE_DEV_DEBUG", "line-tables-only");
    Run::of(command.args(profile).args(arguments))
}

/// Installs unoptimised and with no features, which changes only how long it takes.
fn install(project: &Project, origin: &[&str]) {
    let quickly = ["--debug", "--no-default-features", "--root", "installed"];
    // In the shared target folder, Cargo would take an earlier run's crates for those of a new repository.
    let arguments = [&["install", "--target-dir", "build dir"], origin, &quickly].concat();
    cargo(project, "", &arguments).success().never_says("error:");
    fs::remove_dir_all(project.path("build dir")).unwrap();
}

fn use_the_installed_command(project: &Project, origin: &[&str]) {
    // Both tests make a package of this name, in the target folder that all share.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    cargo(
        project,
        "",
        &[&["shader", "new", "my project", "--template", "library"], origin].concat(),
    )
    .success();
    let shader = project.read("my project/shaders/scale.comp");
    project.write("my project/shaders/scale.comp", shader.replace("= 64", "= 50"));
    project.write(
        "my project/src/main.rs",
        "fn main() { print!(\"{:?}\", my_project::scale(500, 1.0).1); }",
    );
    cargo(project, "my project", &["shader", "vendor"])
        .success()
        .says("building the shared glslang")
        .says("changed 1 file");
    assert_eq!(cargo(project, "my project", &["run"]).success().stdout, "[10, 1, 1]");
    // A team's cache needs the same keys from every way of installing one version.
    project
        .write("loose/a.comp", "#version 450\nvoid main() {}")
        .shader(&["check", "loose"])
        .success();
    cargo(project, "", &["shader", "check", "loose"]).success().says("1 cached");
    fs::rename(project.path("my project"), project.path("renamed")).unwrap();
    project.write("renamed/shaders/scale.comp", shader.replace("= 64", "= 25"));
    assert_eq!(cargo(project, "renamed", &["run"]).success().stdout, "[20, 1, 1]");
}

#[test]
#[ignore = "builds everything afresh, and needs ccache to do that in minutes"]
fn from_packages() {
    let project = Project::empty();
    let mut package = Command::new(env!("CARGO"));
    package
        .current_dir(checkout())
        .args(["package", "--allow-dirty", "--no-verify", "--target-dir"])
        .arg(project.path("packaged"));
    Run::of(package.args(CRATES.iter().flat_map(|name| ["-p", name]))).success();

    // The packages name each other by version, so a patch stands in for the registry.
    let mut patches = String::from("[patch.crates-io]\n");
    for name in CRATES {
        let (folder, archive) = (
            project.path("crates").join(name),
            format!("packaged/package/{name}-{}.crate", env!("CARGO_PKG_VERSION")),
        );
        fs::create_dir_all(&folder).unwrap();
        Run::of(
            project
                .command("tar")
                .args(["-xf", &archive, "--strip-components=1", "-C"])
                .arg(&folder),
        )
        .success();
        assert!(
            folder.join("LICENSE-MIT").is_file() && folder.join("README.md").is_file(),
            "{name}"
        );
        patches += &format!("{name}.path = '{}'\n", folder.display());
    }
    project.write(".cargo/config.toml", patches);
    assert!(
        project
            .read("crates/cargo-shader/Cargo.toml")
            .contains("[profile.release.package.glslang-sys]")
    );
    install(&project, &["--path", "crates/cargo-shader"]);
    use_the_installed_command(&project, &["--path", "crates"]);
    let both = "[dependencies]\nshader-macros.default-features = false\nshader-macros.version = '0.1'\nshader-reload = '0.1'";
    project.write(
        "user/Cargo.toml",
        format!("[package]\nname = 'packaged-user'\nedition = '2024'\n{both}"),
    );
    cargo(project.write("user/src/lib.rs", ""), "user", &["check"]).success();
}

#[test]
#[ignore = "builds everything afresh, and needs ccache to do that in minutes"]
fn from_git() {
    let project = Project::empty();
    // A repository of the files as they are now, committed or not.
    let listed = Run::of(Command::new("git").current_dir(checkout()).args([
        "ls-files",
        "-zco",
        "--exclude-standard",
    ]))
    .success()
    .stdout;
    for file in listed.split_terminator('\0') {
        if let Ok(bytes) = fs::read(checkout().join(file)) {
            project.write(Path::new("repository").join(file), bytes);
        }
    }
    let url = project.commit_all("repository");
    install(&project, &["--git", &url, "--locked", "cargo-shader"]);
    use_the_installed_command(&project, &["--git", &url]);

    // Each of these makes Cargo build the host's crates apart from the target's.
    let version = cargo(&project, "", &["-vV"]).success().stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let apart = ["--release", "--target", host, "--config", "profile.release.panic='abort'"];
    let run = cargo(&project, "renamed", &[&["run"], &apart[..]].concat());
    assert_eq!(run.success().stdout, "[20, 1, 1]");
}
