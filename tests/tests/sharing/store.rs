//! The store of shared compilers, as the command uses it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::Value;
use shader_tests::{Project, Run, files_below, wait_until};

use crate::bare_command;
use crate::stand_in::StandIn;

fn project() -> Project {
    let project = Project::empty();
    project.write("a.comp", "#version 450\nvoid main() {}");
    project.write("b.hlsl", "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}");
    project
}

/// The command with no cache, so that it always needs a compiler.
fn check(project: &Project, cargo: &StandIn, arguments: &[&str]) -> Command {
    let mut command = bare_command(project);
    command.arg("check").args(arguments).env("CARGO", cargo.program()).env("SHADER_CACHE", "off");
    command
}

fn start(project: &Project, command: &mut Command, log: &str) -> Child {
    command.stderr(fs::File::create(project.path(log)).unwrap()).spawn().unwrap()
}

fn listed(project: &Project) -> Vec<Value> {
    let run = project.shader(&["toolchain", "list", "--json"]).success();
    serde_json::from_str::<Value>(&run.stdout).unwrap()["parts"].as_array().unwrap().clone()
}

#[test]
fn only_the_part_that_is_needed_is_built() {
    let (project, cargo) = (project(), StandIn::new());
    cargo.finish();
    for (arguments, parts) in [
        (&["a.comp"][..], &["glslang"][..]),
        (&["a.comp", "--target=wgpu", "--emit=wgsl"], &["glslang"]),
        (&["b.hlsl"], &["glslang", "spirv-tools"]),
        (&["a.comp", "--optimize=size", "--emit=msl"], &["glslang", "spirv-tools", "spirv-cross"]),
    ] {
        Run::of(&mut check(&project, &cargo, arguments)).success();
        assert_eq!(cargo.parts(), parts);
    }
}

#[test]
fn cached_results_need_no_compiler() {
    let (project, cargo) = (project(), StandIn::new());
    project.shader(&["check", ".", "--emit=msl"]).success();
    let mut command = check(&project, cargo.finish(), &[".", "--emit=msl", "--compiler=shared"]);
    Run::of(command.env_remove("SHADER_CACHE")).success().says("2 cached");
    assert!(cargo.parts().is_empty() && !project.toolchain().exists());
}

#[test]
fn builds_that_start_together_compile_it_once() {
    let (project, cargo) = (project(), StandIn::new());
    project.write("c.comp", "#version 460\nvoid main() {}");
    let logs = ["0.log", "1.log", "2.log", "3.log"];
    let builds = logs.map(|log| {
        start(&project, &mut check(&project, &cargo, &["a.comp", "c.comp", "-j2"]), log)
    });
    let saying =
        |text| logs.iter().map(|log| project.read(log).matches(text).count()).sum::<usize>();
    wait_until("all wait", || {
        saying("waiting for the shared glslang") == 3 && saying("building the shared") == 1
    });
    wait_until("progress is shown", || saying("0/47 files of C++") > 0);
    project.shader(&["toolchain", "clean"]).success().says("left glslang");
    cargo.finish();
    assert!(builds.map(|mut build| build.wait().unwrap().success()).iter().all(|it| *it));
    assert_eq!((cargo.parts().len(), saying("is ready")), (1, 4));
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_install_is_taken_over() {
    let (project, cargo) = (project(), StandIn::new());
    let mut first = start(&project, &mut check(&project, &cargo, &["a.comp"]), "first.log");
    let builder = cargo.await_build(0);
    let mut second = start(&project, &mut check(&project, &cargo, &["a.comp"]), "second.log");
    wait_until("it waits", || project.read("second.log").contains("waiting"));
    first.kill().and_then(|()| first.wait()).unwrap();
    wait_until("its Cargo has ended", || !shader_tests::process::is_running(builder));
    cargo.await_build(1);
    cargo.finish();
    assert!(second.wait().unwrap().success());
    assert!(files_below(&project.toolchain()).iter().all(|file| !file.ends_with("Cargo.toml")));
}

#[test]
fn a_damaged_program_is_never_run_and_is_built_again() {
    let (project, cargo) = (project(), StandIn::new());
    Run::of(&mut check(&project, cargo.finish(), &["a.comp"])).success();
    let program = PathBuf::from(listed(&project)[0]["path"].as_str().unwrap());
    let (whole, digest) = (fs::read(&program).unwrap(), program.with_extension("blake3"));
    let tell_tale = format!("#!/bin/sh\ntouch '{}'", project.path("ran").display());
    let damages: [&dyn Fn() -> std::io::Result<()>; 6] = [
        &|| fs::write(&program, &tell_tale),
        &|| fs::write(&program, &whole[..whole.len() / 2]),
        &|| fs::write(&program, [&whole[..], b"\0"].concat()),
        &|| fs::set_permissions(&program, fs::Permissions::from_mode(0o644)),
        &|| fs::remove_file(&digest),
        &|| fs::remove_file(&program).and_then(|()| fs::create_dir(&program)),
    ];
    for (index, damage) in damages.iter().enumerate() {
        damage().unwrap();
        project.shader(&["toolchain"]).success().says("glslang      damaged");
        Run::of(&mut check(&project, &cargo, &["a.comp"])).success().says("since it is damaged");
        assert_eq!(cargo.parts().len(), index + 2);
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn a_carried_worker_is_stored_at_once_and_cleaning_takes_only_ours() {
    let (project, cargo) = (project(), StandIn::new());
    project.shader(&["toolchain"]).success().says("spirv-tools  not installed");
    project.shader(&["toolchain", "install"]).success().never_says("building");
    project.shader(&["cache", "clean"]).success();
    Run::of(&mut check(&project, cargo.finish(), &[".", "--emit=hlsl"])).success();
    assert!(cargo.parts().is_empty());

    let current = PathBuf::from(listed(&project)[0]["path"].as_str().unwrap());
    let old = project.toolchain().join("compilers-0.0.1-0123456789abcdef-x86_64-linux");
    fs::rename(current.parent().unwrap(), old).unwrap();
    assert!(listed(&project).iter().map(|it| &it["current"]).eq([false; 3].iter()));
    let foreign = project.toolchain().join("compilers-of-mine/glslang");
    project
        .write(&foreign, "")
        .shader(&["toolchain", "clean"])
        .success()
        .says("removed 3 compilers");
    assert!(listed(&project).is_empty() && foreign.exists());
    assert_eq!(
        project.shader(&["toolchain", "install", "dxc"]).says("spirv-cross").status,
        Some(2)
    );
}
