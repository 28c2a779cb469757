//! `dxc`, and how any installed compiler is found and kept in bounds, tried on `stand_in.rs`.

mod real;
#[allow(dead_code, reason = "a module only so that rustfmt and clippy see it")]
mod stand_in;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use shader_tests::{Project, Run, checkout};

use crate::support::*;

static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("dxc-stand-in{EXE_SUFFIX}"));
    let source = checkout().join("tests/tests/compilers/dxc/stand_in.rs");
    Run::of(Command::new("rustc").arg("--edition=2024").arg(source).arg("-o").arg(&program))
        .success();
    program
});

const SOURCE: &str = "Texture2D<uint> image : register(t1);\nRWStructuredBuffer<uint> result : register(u0);\n\
    [numthreads(1, 1, 1)] void fill() { result[0] = image[uint2(0, 0)]; }\n";

/// A project with the stand-in in its folder `bin`, set to answer with the module of [`SOURCE`].
fn project_with_dxc(settings: &str) -> Project {
    let project = project("", &[("a.hlsl", SOURCE)]);
    build(&project).success();
    install(&project, "bin", "1.8");
    configure(&project, &format!("compiler = 'dxc'\n{settings}"));
    project
}

fn install(project: &Project, folder: &str, version: &str) {
    project.write(format!("{folder}/module.spv"), spirv(project, "a.hlsl.fill"));
    project.write(format!("{folder}/version"), format!("libdxcompiler.so: {version}\n"));
    let program = project.path(format!("{folder}/dxc{EXE_SUFFIX}"));
    _ = std::fs::remove_file(&program);
    // On Unix a fresh copy cannot be run while another test's fork still has it open.
    #[cfg(unix)]
    std::os::unix::fs::symlink(&*STAND_IN, program).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(&*STAND_IN, program).unwrap();
}

fn run(project: &Project, arguments: &[&str]) -> Run {
    let temporary = project.path("temporary");
    std::fs::create_dir_all(&temporary).unwrap();
    let mut command = project.shader_command();
    command.args(arguments).env("SHADER_DXC", project.path("bin/dxc"));
    let run = Run::of(command.env("TMPDIR", &temporary).env("TMP", &temporary));
    assert_eq!(temporary.read_dir().unwrap().count(), 0, "a private folder is left");
    run
}

#[test]
fn full_debug_information_is_asked_for_with_its_own_option() {
    let project = project("debug-info = 'full'", &[("a.hlsl", SOURCE)]);
    build(&project).success();
    install(&project, "bin", "1.8");
    configure(&project, "compiler = 'dxc'\ndebug-info = 'full'\nvalidate = true");
    let edited = format!("{SOURCE}// not in the prepared module\n");
    project.write("shaders/a.hlsl", &edited);
    run(&project, BUILD).success().never_says("warning");
    assert!(project.read("bin/arguments").contains("|fill|-fspv-debug=vulkan-with-source|-Fo|"));
    assert!(holds(&spirv(&project, "a.hlsl.fill"), edited));
}

#[test]
fn the_command_line_is_the_documented_one() {
    let project = project_with_dxc(
        "target = 'vulkan1.4'\nhlsl-16bit-types = true\ndebug-info = true\nregister-shifts = { t = 16 }\n\
         defines = { TEXT = 'a -Fo b' }\ncompiler-args = ['-HV', '2021']",
    );
    run(&project, BUILD).success();
    let expected = "-spirv|-T|cs_6_6|-fspv-target-env=vulkan1.3|-encoding|utf8|-O0|-fspv-preserve-bindings|\
        -fspv-preserve-interface|-E|fill|-enable-16bit-types|-fspv-debug=line|-Fo|output.spv|\
        -DTEXT=a -Fo b|-HV|2021|shader_source_0.hlsl";
    assert_eq!(project.read("bin/arguments"), expected);
    assert_eq!(
        bindings(&reflect(&project, "gen/a.hlsl.fill.spv")),
        ["result 0.0 storage_buffer", "image 0.17 sampled_image"]
    );
    assert_debug_info(&spirv(&project, "a.hlsl.fill"), &[("a.hlsl", SOURCE, None)]);

    // A library is not asked for an entry point, so only its module shows that one is missing.
    run(&project, &["check", "shaders", "--entry", "absent=miss"])
        .failure()
        .says("there is no entry point `absent`");
    assert!(
        project.read("bin/arguments").starts_with("-spirv|-T|lib_6_6|")
            && !project.read("bin/arguments").contains("-E|")
    );
}

#[test]
fn the_version_is_in_the_key_and_the_path_is_not() {
    let project = project_with_dxc("");
    run(&project, BUILD).success().says("1 compiled");
    install(&project, "same", "1.8");
    Run::of(project.shader_command().args(BUILD).env("SHADER_DXC", "same/dxc"))
        .success()
        .says("1 cached");
    install(&project, "bin", "1.9");
    run(&project, BUILD).success().says("1 compiled");
}

#[test]
fn the_variable_comes_before_the_sdk_and_the_sdk_before_path() {
    let project = project_with_dxc("");
    install(&project, "sdk/bin", "2");
    install(&project, "path", "3");
    let mut command = project.shader_command();
    command.args(BUILD).env("SHADER_DXC", project.path("bin/dxc"));
    command.env("VULKAN_SDK", project.path("sdk")).env("PATH", project.path("path"));
    for (folder, variable) in [("bin", "SHADER_DXC"), ("sdk/bin", "VULKAN_SDK"), ("path", "PATH")] {
        let log = project.path(folder).join("arguments");
        assert!(!log.exists());
        Run::of(&mut command).success();
        assert!(log.exists(), "{folder}");
        command.env_remove(variable);
    }
}

#[test]
fn has_include_is_answered_by_our_own_search() {
    let project = project_with_dxc("");
    project.write(
        "shaders/a.hlsl",
        format!("// __has_include(X)\n#if __has_include(\"extra.h\")\n#endif\n{SOURCE}"),
    );
    run(&project, BUILD).success();
    assert!(project.read("bin/text").contains("#if (0)\n"));
    project.write("shaders/extra.h", "");
    run(&project, BUILD).success();
    assert!(project.read("bin/text").contains("#if (1)\n"));
}

#[test]
fn an_old_version_is_refused_when_it_makes_nvidias_mesh_shaders() {
    let project = project_with_dxc("");
    let mesh = "#version 450\n#extension GL_NV_mesh_shader : require\n\
        layout(triangles, max_vertices = 3, max_primitives = 1) out;\nvoid main() {}";
    let made = crate::support::project("", &[("a.mesh", mesh)]);
    build(&made).success();
    project.write("bin/module.spv", spirv(&made, "a.mesh"));
    run(&project, BUILD).failure().says("`SPV_NV_mesh_shader`").says("DXC 1.8.2405 or newer");
}

#[test]
fn each_failure_is_one_error_on_its_file() {
    let project = project_with_dxc("rules = [{ match = 'hang.hlsl', time-limit = 1 }]");
    project.write("shaders/lib/wrong.h", "\n\n@typo\n");
    for (name, line) in [
        ("absent", "#include \"absent.h\""),
        ("computed", "#include HEADER"),
        ("crash", "@crash"),
        ("flood", "@flood"),
        ("hang", "@hang"),
        ("question", "#if __has_include(HEADER)"),
        ("silent", "@silent"),
        ("typo", "#include \"lib/wrong.h\""),
    ] {
        project.write(format!("shaders/{name}.hlsl"), format!("\n{line}\n{SOURCE}"));
    }
    let expected = [
        "absent.hlsl:2 cannot find the include `absent.h`",
        "computed.hlsl:2 this include cannot be tracked",
        "crash.hlsl:0 dxc crashed on this file",
        "flood.hlsl:0 dxc wrote more than 64 MiB",
        "hang.hlsl:0 dxc did not finish this file within 1 s",
        "lib/wrong.h:3 use of undeclared identifier 'typo'",
        "question.hlsl:2 this `__has_include` cannot be tracked",
        "silent.hlsl:0 dxc reported no error, but left no `output.spv`",
    ];
    assert_errors(&errors_of(&run(&project, &["check", "shaders", "--json"]).failure()), &expected);
}
