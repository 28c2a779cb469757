//! What `glslc` and `slangc` share with the bundled compiler, tried on the real programs.

use shader_tests::{Project, Run};

use crate::support::*;

/// A compiler, with the extension and the text of a compute shader for it.
struct Subject {
    compiler: &'static str,
    extension: &'static str,
    storing: fn(&str) -> String,
}

const SUBJECTS: [Subject; 2] = [
    Subject { compiler: "glslc", extension: "comp", storing: glsl_storing },
    Subject { compiler: "slangc", extension: "comp.hlsl", storing: hlsl_storing },
];

impl Subject {
    /// A project with a shader for each of `heads`, by its file's stem.
    fn project(&self, settings: &str, heads: &[(&str, &str)], headers: &[(&str, &str)]) -> Project {
        let project = project(&format!("compiler = '{}'\n{settings}", self.compiler), headers);
        for (stem, head) in heads {
            project.write(format!("shaders/{}", self.file(stem)), (self.storing)(head));
        }
        project
    }

    fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extension)
    }
}

#[test]
fn a_missing_compiler_says_how_to_install_it() {
    for (compiler, variable, source) in [
        ("glslc", "SHADER_GLSLC", "apt install glslc"),
        ("dxc", "SHADER_DXC", "DirectXShaderCompiler/releases"),
        ("slangc", "SHADER_SLANGC", "slang/releases"),
    ] {
        let project =
            project(&format!("compiler = '{compiler}'"), &[("a.hlsl", &hlsl_storing(""))]);
        let mut command = project.shader_command();
        command
            .args(BUILD)
            .env_remove(variable)
            .env_remove("VULKAN_SDK")
            .env("PATH", project.root());
        Run::of(&mut command)
            .failure()
            .says(&format!("cannot find `{compiler}`"))
            .says("Vulkan SDK")
            .says(source)
            .says(variable);
        Run::of(command.env(variable, "no/such/file"))
            .failure()
            .says(&format!("{variable} names `no/such/file`"));
    }
}

#[test]
fn arguments_that_would_read_untracked_files_are_refused() {
    let project = project("", &[("a.hlsl", &hlsl_storing(""))]);
    let absolute = project.path("Cargo.toml").to_string_lossy().into_owned();
    for (compiler, argument, help) in [
        ("glslc", "-Iother", "`include` setting"),
        ("dxc", "/I", "`include` setting"),
        ("dxc", "@options.txt", "not be tracked"),
        ("slangc", &absolute, "not be tracked"),
        ("slangc", "-o", "changes what the compiler writes"),
    ] {
        configure(&project, &format!("compiler = '{compiler}'\ncompiler-args = ['{argument}']"));
        build(&project).failure().says("in `compiler-args`").says(help);
    }
}

#[test]
#[ignore = "needs glslc and slangc"]
fn includes_are_decoded_tracked_and_shadowed() {
    for subject in SUBJECTS {
        let head = "#include \"value.h\"\n#include <sub\\once.h>\n#include \"sub/once.h\"\n#if 0\n#include \"absent.h\"\n#include MACRO\n#endif";
        let once = "#pragma once\n#include \"once.h\"\nuint defined_once() { return 1u; }";
        // A name that would be an option if it were passed on.
        let project =
            subject.project("include = ['common']", &[("-o x", head)], &[("sub/once.h", once)]);
        let name = subject.file("-o x");
        let utf16 = "\u{FEFF}// é\r\n#define VALUE \\\r\n 0x11111111u\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        project.write("common/value.h", utf16.collect::<Vec<_>>());
        let run = build(&project).success();
        assert!(
            stores(&project, &name, 0x1111_1111) && !run.stderr.contains("warning"),
            "{}",
            run.stderr
        );
        build(&project).success().says("1 cached");

        project.write("common/value.h", b"// \xE9\n#define VALUE 0x22222222u");
        build(&project).success();
        assert!(stores(&project, &name, 0x2222_2222));
        project.write("shaders/value.h", "\u{FEFF}#define VALUE 0x33333333u");
        build(&project).success();
        assert!(stores(&project, &name, 0x3333_3333));
    }
}

#[test]
#[ignore = "needs glslc and slangc"]
fn errors_have_their_file_and_line() {
    for subject in SUBJECTS {
        let heads = [
            ("a", "#include \"wrong.h\""),
            ("b", "#include \"asks.h\""),
            ("c", "#include \"macro.h\""),
            ("d", "#include \"loop.h\""),
        ];
        let headers = [
            ("wrong.h", "#define VALUE 1u\n\nuint f() { return typo; }\n"),
            ("asks.h", "\n#include \"absent.h\"\n"),
            ("macro.h", "#define FILE \"wrong.h\"\n#include FILE\n"),
            ("loop.h", "#define VALUE 1u\n#include \"loop.h\"\n#include \"loop.h\"\n"),
        ];
        let project = subject.project("", &heads, &headers);
        let found = errors(&project);
        let expected = [
            "asks.h:2 cannot find the include `absent.h`",
            "loop.h:",
            "macro.h:2 this include cannot be tracked",
            "wrong.h:3",
        ];
        let mut firsts = found.clone();
        firsts.dedup_by_key(|error| error.split(':').next().unwrap().to_owned());
        assert_errors(&firsts, &expected);
        let run = build(&project).failure().says("uint f() { return typo; }").says("cycl");
        assert!(
            !run.stderr.contains("shader_") && !run.stderr.contains("shader-build-"),
            "{}",
            run.stderr
        );
    }
}

#[test]
#[ignore = "needs glslc and slangc"]
fn defines_and_extra_arguments_reach_the_compiler() {
    for subject in SUBJECTS {
        let settings = "defines = { HIGH = '0x44440000u -0u' }\ncompiler-args = ['-DLOW=0x5555u']";
        let project = subject.project(settings, &[("a", "#define VALUE (HIGH + LOW)")], &[]);
        build(&project).success();
        assert!(stores(&project, &subject.file("a"), 0x4444_5555));
        configure(
            &project,
            &format!("compiler = '{}'\ncompiler-args = ['--no-such-option']", subject.compiler),
        );
        build(&project).failure().says("--no-such-option");
    }
}

#[test]
#[ignore = "needs glslc and slangc"]
fn a_macro_that_doubles_itself_meets_the_time_limit() {
    let doubling: String = (1..=40).map(|n| format!("#define M{n} M{0} + M{0}\n", n - 1)).collect();
    for subject in SUBJECTS {
        let head = format!("#define M0 1u\n{doubling}#define VALUE M40");
        let project = subject.project("time-limit = 1", &[("a", &head)], &[]);
        build(&project)
            .failure()
            .says(&subject.file("a"))
            .says("did not finish this file within 1 s");
    }
}

#[test]
#[ignore = "needs glslc"]
fn glslc_gives_the_same_automatic_numbers_as_the_bundled_compiler() {
    let source = "#version 450\nuniform sampler2D idle;\nlayout(binding = 1) uniform sampler2D fixed_one;\n\
        uniform Look { vec4 wash; };\nin vec2 first;\nin vec2 second;\nout vec4 colour;\n\
        void main() { colour = wash * texture(fixed_one, second + first); }";
    let project = project("", &[("a.frag", source)]);
    let [bundled, glslc] = ["bundled", "glslc"].map(|compiler| {
        configure(
            &project,
            &format!(
                "compiler = '{compiler}'\nauto-bind = true\nentry-points = {{ shade = 'fragment' }}"
            ),
        );
        reflect(&project, "shaders/a.frag")
    });
    assert_eq!(
        bindings(&glslc),
        [
            "idle 0.0 combined_image_sampler",
            "fixed_one 0.1 combined_image_sampler",
            "Look 0.2 uniform_buffer"
        ]
    );
    assert_eq!(glslc, bundled);
}

#[test]
#[ignore = "needs glslc, and builds a crate"]
fn with_glslc_and_no_default_features_no_cpp_is_built() {
    let manifest = "[dependencies]\nshader-runtime = { path = '$ROOT/shader-runtime' }\n\
        [build-dependencies]\nshader-build = { path = '$ROOT/shader-build', default-features = false }\n\
        [package.metadata.shaders]\ncompiler = 'glslc'\nconstants = ['value.glsl']";
    let project = Project::package("glslc-without-cpp", manifest);
    project.write("build.rs", "fn main() { shader_build::build(); }");
    project.write("shaders/value.glsl", "#define VALUE 123456u");
    project.write("shaders/a.comp", glsl_storing("#include \"value.glsl\""));
    let main = "mod shaders { shader_runtime::include_generated!(); }\n\
        fn main() { println!(\"{}\", shaders::a_comp::SHADER.spirv().contains(&shaders::value::VALUE)); }";
    project.write("src/main.rs", main);
    let run = Run::of(project.command(env!("CARGO")).args(["run", "--quiet"]).env("CXX", "false"));
    assert_eq!(run.success().stdout.trim(), "true");
    let tree = project.cargo(&["tree", "--edges", "normal,build"]).success().stdout;
    assert!(!tree.contains("glslang") && !tree.contains("spirv-tools"), "{tree}");
}
