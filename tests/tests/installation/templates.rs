//! Each template, generated outside the checkout.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use shader_tests::{Project, Run, checkout, files_below};

/// Makes the project's own folder from a template, under a package name of its own.
pub fn generate(template: &str, name: &str) -> Project {
    let project = Project::empty();
    project
        .shader(&["new", name, "--template", template, "--path", checkout().to_str().unwrap()])
        .success();
    project.copy(&project.path(name), "");
    fs::remove_dir_all(project.path(name)).unwrap();
    fs::copy(checkout().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
    if template != "library" {
        project.shader(&["toolchain", "install", "glslang"]).success();
    }
    // As the workspace has it, so that what it built is reused.
    project.write(
        ".cargo/config.toml",
        "[profile.dev]\ndebug = 'line-tables-only'\npackage.'*'.debug = false",
    );
    project
}

#[test]
fn new_writes_every_file_of_each_template() {
    for template in ["ash", "wgpu", "library"] {
        let (project, source) =
            (generate(template, "app"), checkout().join("templates").join(template));
        for file in files_below(&source) {
            let name = file.strip_prefix(&source).unwrap();
            if !["Cargo.toml.liquid", "cargo-generate.toml"].contains(&name.to_str().unwrap()) {
                assert_eq!(
                    fs::read(project.path(name)).ok(),
                    fs::read(&file).ok(),
                    "{}",
                    file.display()
                );
            }
        }
        let manifest = project.read("Cargo.toml");
        assert!(
            !manifest.contains("{{")
                && !manifest.contains("{%")
                && manifest.contains("compiler = \"shared\"")
                && !manifest.contains("[profile"),
            "{manifest}"
        );
        project.shader(&["check"]).success().never_says("warning");
    }
}

#[test]
#[ignore = "needs cargo-generate"]
fn cargo_generate_writes_what_new_does() {
    let root = checkout().to_str().unwrap().replace('\\', "/");
    for template in ["ash", "wgpu", "library"] {
        for (origin, place) in [("path", &*root), ("git", "file:///somewhere")] {
            let [ours, theirs] = [(); 2].map(|()| Project::empty());
            ours.shader(&["new", "app", "--template", template, &format!("--{origin}"), place])
                .success();
            let mut generate = theirs.command(env!("CARGO"));
            generate.args(["generate", "--silent", "--vcs", "none", "--name", "app"]);
            generate.args(["--path", &format!("{root}/templates/{template}")]);
            generate.args(["--define", &format!("{origin}={place}")]).env("USER", "someone");
            Run::of(&mut generate).success();

            let files = |project: &Project| -> Vec<_> {
                let read = |file: PathBuf| {
                    let text = fs::read_to_string(&file).unwrap();
                    (file.strip_prefix(project.path("app")).unwrap().to_owned(), text)
                };
                files_below(&project.path("app")).into_iter().map(read).collect()
            };
            assert_eq!(files(&theirs), files(&ours));
        }
    }
}

#[test]
fn new_takes_a_git_url_and_overwrites_nothing() {
    let project = Project::empty();
    let new = |name: &str, origin: &[&str]| {
        project.shader(&[&["new", name, "--template", "wgpu"], origin].concat())
    };
    new("my app", &["--git", "file:///a \"b\""]).success();
    let manifest = project.read("my app/Cargo.toml");
    assert!(
        manifest.contains("name = \"my-app\"")
            && manifest.contains(r#"shader-build = { git = "file:///a \"b\"", "#),
        "{manifest}"
    );
    for (run, said) in [
        (new("my app", &["--git", "x"]), "exists already"),
        (new("2d", &["--git", "x"]), "cannot name a package"),
        (new("other", &["--path", "."]), "not a checkout"),
        (new("other", &[]), "--git"),
    ] {
        assert_eq!(run.says(said).status, Some(2));
    }
}

#[test]
fn the_library_builds_with_no_compiler() {
    let project = generate("library", "from-library");
    project.shader(&["vendor", "--check"]).success();
    Run::of(project.command(env!("CARGO")).args(["test", "--lib"]).env("CXX", "false"))
        .success()
        .says("1 passed")
        .never_says("warning");
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Starts a display server for `program` alone.
type Display = fn(&Project, program: &mut Command) -> Running;

fn x11(_: &Project, program: &mut Command) -> Running {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped());
    let mut server = Running(server.spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    program.env("DISPLAY", format!(":{number}"));
    server
}

fn wayland(project: &Project, program: &mut Command) -> Running {
    let mut server = project.command("weston");
    server.args(["--backend=headless-backend.so", "--socket=display", "--no-config"]);
    server.args(["--use-pixman", "--width=320", "--height=180"]);
    server.env("XDG_RUNTIME_DIR", project.root()).arg("--log=weston.log");
    let mut server = Running(server.spawn().unwrap());
    while !project.path("display").exists() {
        assert!(server.0.try_wait().unwrap().is_none(), "{}", project.read("weston.log"));
        thread::sleep(Duration::from_millis(20));
    }
    // The newer driver that CI chooses for the other tests is built without Wayland.
    program.env_remove("VK_ICD_FILENAMES");
    program.env("XDG_RUNTIME_DIR", project.root()).env("WAYLAND_DISPLAY", "display");
    server
}

fn runs_and_reloads(template: &str) {
    let name = format!("from-{template}");
    let project = generate(template, &name);
    project.cargo(&["build"]).success().never_says("warning");
    for display in [x11, wayland] {
        reloads_on(display, &project, &name);
    }
}

/// Runs a windowed template on a display of its own, and edits its shader meanwhile.
fn reloads_on(display: Display, project: &Project, name: &str) {
    let mut program = project.command(Project::target_dir().join("debug").join(name));
    program.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let _server = display(project, &mut program);
    program
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_DISABLES", "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT");
    let (output, writer) = std::io::pipe().unwrap();
    let mut running =
        Running(program.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
    drop(program);
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut printed = String::new();
    let mut wait_for = |text: &str| {
        let start = printed.len();
        while !printed[start..].contains(text) {
            printed += &lines
                .recv_timeout(Duration::from_secs(120))
                .unwrap_or_else(|_| panic!("no {text:?} in:\n{printed}"));
            printed.push('\n');
        }
    };

    // The program reports between frames, so the second report shows that the first edit was drawn.
    let shader = project.read("shaders/scene.frag");
    project.write("shaders/scene.frag", shader.replace("frame.seconds", "(2.0 * frame.seconds)"));
    wait_for("reloaded");
    project.write("shaders/scene.frag", shader.replace("frame.seconds", "half_typed"));
    wait_for("half_typed");
    assert!(
        running.0.try_wait().unwrap().is_none()
            && !printed.contains("VUID")
            && !printed.contains("refused"),
        "{printed}"
    );
    project.write("shaders/scene.frag", shader);
}

#[test]
#[ignore = "needs Xvfb, weston and a Vulkan driver"]
fn the_ash_renderer_runs_and_reloads() {
    runs_and_reloads("ash");
}

#[test]
#[ignore = "needs Xvfb, weston and a Vulkan driver"]
fn the_wgpu_program_runs_and_reloads() {
    runs_and_reloads("wgpu");
}
