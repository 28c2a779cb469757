//! The `constants` setting.

use shader_tests::Project;

use crate::support::*;

const LIMITS: &str = r#"#ifndef LIMITS_GLSL
#define LIMITS_GLSL 1
#include "base.glsl"
#define MAX_LIGHTS 16
#define SUM 1 + 2
#define TILES (MAX_LIGHTS * BASE + FAR) // 16 * 4 + 100
#define MASK 0xFFFFFFFFu
#define THIRD (1.0 / 3.0)
#define SQUARE(x) ((x) * (x))
#define AREA SQUARE(\
    -3)
#define UP vec3(0, 1, 0)
#ifndef FROM_SETTINGS
#define FROM_SETTINGS 1
#endif
#if FROM_SETTINGS > 5
#define LEVEL 2
const int BRANCH = 20;
#else
#define LEVEL 1
const int OTHER_BRANCH = 10;
#endif
#define GONE 1
#undef GONE
#define DECLARE(name) const uint name = 9u;
DECLARE(DECLARED)
const float ROOT = sqrt(16.0), HALF = ROOT / 8.0;
const double PRECISE = 0.1lf;
const bool ON = MAX_LIGHTS > 8;
const ivec2 OFFSET = ivec2(-1, FAR);
const uint64_t BIG = 1ul << 40;
const int16_t SMALL = int16_t(-2);

#define EMPTY
#define TYPE vec4
#define LIST 1, 2, 3
#define BROKEN 1 +
#define SLOT layout(binding = 1)
#define TIME (frame.time * 2.0)
#define CALL twice(2.0)
#define IDENTITY mat2(1.0)
#define SPECIAL (TAPS * 2)
layout(constant_id = 0) const int TAPS = 3;
const int TAPS_TWICE = TAPS * 2;
const int TABLE[2] = int[](7, 8);
#define SECOND TABLE[1]
struct Light { float power; };
const Light SUN = Light(1.0);
uniform Frame { float time; } frame;
float twice(float x) { const int LOCAL = 2; if (x < 0.0) discard; return x * LOCAL; }
#endif
"#;
const BASE: &str = "#pragma once\n#include \"limits.glsl\"\n#define BASE 4\nconst int FAR = 100;\n";

const SHARED: &str = "#define COUNT (2 * 8)\n#define SCALE 0.5\n#define TURN float2x2(0, 1, 1, 0)\n\
    #define CAST ((uint)3)\nnamespace inner { static const int ONE = 1; }\n#define NEXT (inner::ONE + 1)\n\
    static const uint BIT = 1u << 31;\nstatic const bool ON = COUNT > 1;\n\
    static const float3 TINT = float3(1, 0.5, 0);\nfloat loose;\nTexture2D image : register(t0);\n";

/// Every constant that was generated, as `NAME: type = value`, in order.
fn constants(project: &Project) -> Vec<String> {
    let rust = project.read("gen/shaders.rs");
    let lines =
        rust.lines().filter_map(|line| line.trim().strip_prefix("pub const ")?.strip_suffix(';'));
    lines.filter(|line| !line.starts_with("ALL")).map(str::to_owned).collect()
}

fn glsl_constants_have_the_compilers_values(compiler: &str) {
    let settings = format!(
        "compiler = '{compiler}'\nconstants = ['limits.glsl']\ndefines = {{ FROM_SETTINGS = 7 }}"
    );
    let project = project(&settings, &[("limits.glsl", LIMITS), ("base.glsl", BASE)]);
    let run = build(&project).success();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let expected = [
        "MAX_LIGHTS: i32 = 16",
        "SUM: i32 = 3",
        "TILES: i32 = 164",
        "MASK: u32 = 4294967295",
        "THIRD: f32 = 0.33333334",
        "AREA: i32 = 9",
        "UP: [f32; 3] = [0.0, 1.0, 0.0]",
        "FROM_SETTINGS: i32 = 7",
        "LEVEL: i32 = 2",
        "SECOND: i32 = 8",
        "BRANCH: i32 = 20",
        "DECLARED: u32 = 9",
        "ROOT: f32 = 4.0",
        "HALF: f32 = 0.5",
        "PRECISE: f64 = 0.1",
        "ON: bool = true",
        "OFFSET: [i32; 2] = [-1, 100]",
        "BIG: u64 = 1099511627776",
        "SMALL: i16 = -2",
    ];
    assert_eq!(constants(&project), expected);

    build(&project).success().says("1 cached");
    project.write("shaders/base.glsl", BASE.replace("BASE 4", "BASE 5"));
    build(&project).success();
    assert_eq!(constants(&project)[2], "TILES: i32 = 180");
}

#[test]
fn glsl_constants_with_the_bundled_compiler() {
    glsl_constants_have_the_compilers_values("bundled");
}

#[test]
#[ignore = "needs glslc"]
fn glsl_constants_with_glslc() {
    glsl_constants_have_the_compilers_values("glslc");
}

fn hlsl_constants_have_the_compilers_values(compiler: &str) {
    let project = project(
        &format!("{}\nconstants = ['shared.hlsli']", for_hlsl(compiler)),
        &[("shared.hlsli", SHARED)],
    );
    build(&project).success();
    let expected = [
        "COUNT: i32 = 16",
        "SCALE: f32 = 0.5",
        "CAST: u32 = 3",
        "NEXT: i32 = 2",
        "BIT: u32 = 2147483648",
        "ON: bool = true",
        "TINT: [f32; 3] = [1.0, 0.5, 0.0]",
    ];
    assert_eq!(constants(&project), expected, "{compiler}");
}

#[test]
fn hlsl_constants_with_the_bundled_compiler() {
    hlsl_constants_have_the_compilers_values("bundled");
}

#[test]
#[ignore = "needs glslc and slangc"]
fn hlsl_constants_with_installed_compilers() {
    hlsl_constants_have_the_compilers_values("glslc");
    hlsl_constants_have_the_compilers_values("slangc");
}

#[test]
fn a_header_may_need_any_stage() {
    let files = [
        (
            "a.glsl",
            "#version 450\nlayout(local_size_x = 8) in;\nshared float tile[8];\nconst uint A = gl_WorkGroupSize.x;\nvoid main() {}",
        ),
        ("b.glsl", "void place() { gl_Position = vec4(gl_VertexIndex); }\n#define B 2"),
        ("c.glsl", "layout(points) in;\nvoid emit() { EmitVertex(); }\n#define C 3"),
        (
            "d.glsl",
            "layout(location = 0) rayPayloadInEXT vec3 light;\nhitAttributeEXT vec2 hit;\n#define D 4",
        ),
        ("e.glsl", "void none() { SetMeshOutputsEXT(0, 0); }\n#define E 5"),
        ("f.glsl", "// Nothing."),
    ];
    let project =
        project("constants = ['a.glsl', 'b.glsl', 'c.glsl', 'd.glsl', 'e.glsl', 'f.glsl']", &files);
    build(&project).success();
    assert_eq!(
        constants(&project),
        ["A: u32 = 8", "B: i32 = 2", "C: i32 = 3", "D: i32 = 4", "E: i32 = 5"]
    );
}

#[test]
fn an_error_in_a_header_has_its_file_and_line() {
    let files = [
        ("a.glsl", "shared float tile[8];\nconst int A = MISSING;\n"),
        ("b.glsl", "#include \"fine.glsl\"\n#error stop here\n"),
        ("c.glsl", "\n#include \"absent.glsl\"\n"),
        ("d.glsl", "const int D = 1;\nvoid open() {\n"),
        ("e.glsl", "#include \"wrong.glsl\"\n"),
        ("fine.glsl", "const int FINE = 1;"),
        ("wrong.glsl", "\n\nconst int WRONG = 1.5;"),
    ];
    let project = project("constants = ['a.glsl', 'b.glsl', 'c.glsl', 'd.glsl', 'e.glsl']", &files);
    let expected = [
        "a.glsl:2 `MISSING`",
        "b.glsl:2 `#error`: stop here",
        "c.glsl:2 cannot find",
        "d.glsl:2 code that follows",
        "wrong.glsl:3",
    ];
    assert_errors(&errors(&project), &expected);
}

#[test]
#[cfg(unix)]
#[ignore = "needs glslc"]
fn a_compiler_that_stops_working_loses_no_constant() {
    // Its first failure is on all constants at once, and its second starts the search for `BAD`.
    let script = "#!/bin/sh\n[ -e \"$0.second\" ] && exit 1\nglslc \"$@\" && exit\n\
        [ -e \"$0.first\" ] && : > \"$0.second\"\n: > \"$0.first\"\nexit 1\n";
    let header = "#define GOOD 1\n#define BAD absent(1)\n";
    let project = project("compiler = 'glslc'\nconstants = ['a.glsl']", &[("a.glsl", header)]);
    project.write("failing", script);
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.path("failing"), executable).unwrap();

    let mut command = project.shader_command();
    command.args(BUILD).env("SHADER_GLSLC", project.path("failing"));
    shader_tests::Run::of(&mut command).failure().says("glslc refused this file");
    build(&project).success();
    assert_eq!(constants(&project), ["GOOD: i32 = 1"]);
}
