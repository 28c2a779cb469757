//! Stages that agree, and each way in which they can disagree.

use shader_tests::{Run, case};

use crate::support::*;

/// Checks one pipeline of these files.
fn check(settings: &str, files: &[(&str, &str)]) -> Run {
    let listed: Vec<&str> = files.iter().map(|(file, _)| *file).collect();
    package(&format!("pipelines = {{ mesh = {listed:?} }}\n{settings}"), files).shader(&["check"])
}

fn glsl(declarations: &str, body: &str) -> String {
    format!("#version 460\n{declarations}\nvoid main() {{ {body} }}\n")
}

/// Checks each pair of vertex and fragment declarations as a pipeline of its own, in one run.
/// The fragment shader reads its input `v`, if it has one.
fn check_pairs(pairs: &[(&str, &str)]) -> Run {
    let pipeline = |index| format!("p{index} = [\"{index}.vert\", \"{index}.frag\"]\n");
    let pipelines: String = (0..pairs.len()).map(pipeline).collect();
    let project = package(&format!("[package.metadata.shaders.pipelines]\n{pipelines}"), &[]);
    for (index, (vertex, fragment)) in pairs.iter().enumerate() {
        let body = if fragment.contains(" v;") { "bool b = v == v;" } else { "" };
        project.write(format!("shaders/{index}.vert"), glsl(vertex, ""));
        project.write(format!("shaders/{index}.frag"), glsl(fragment, body));
    }
    project.shader(&["check"])
}

#[test]
fn stages_that_agree() {
    check_pairs(&[
        ("layout(location = 0) out vec4 v;", "layout(location = 0) in vec2 v;"),
        ("", "layout(location = 5) in vec2 never_read;"),
        (
            "layout(location = 0) out B { vec2 a; dvec4 b; } o;",
            "layout(location = 1) flat in dvec4 v;",
        ),
        (
            "layout(location = 0, component = 2) out float w;",
            "layout(location = 0, component = 2) in float v;",
        ),
        (
            "layout(binding = 0) buffer A { uint a[]; };",
            "layout(binding = 0) buffer B { vec4 b[]; };",
        ),
        ("layout(binding = 0) uniform texture2D t[4];", "layout(binding = 0) uniform sampler s;"),
        (
            "layout(push_constant) uniform P { mat4 m; float t; };",
            "layout(push_constant) uniform P { layout(offset = 64) float t; float u; };",
        ),
    ])
    .success();
    for name in ["same-block-name-across-stages", "push-constant-ranges"] {
        let project = package("pipelines = { mesh = [\"shader.vert\", \"shader.frag\"] }", &[]);
        project.copy(&case(name), "shaders").shader(&["check"]).success();
    }
}

#[test]
fn stages_that_disagree() {
    let cases = [
        (
            "layout(binding = 0) uniform sampler2D a[2];",
            "layout(binding = 0) uniform sampler2D a[3];",
            "is `a` (2 descriptors) in VERT, but `a` (3 descriptors) in FRAG",
        ),
        (
            "layout(binding = 0) uniform sampler2D a;",
            "layout(binding = 0) uniform samplerCube a;",
            "`a` is 2D of float in VERT, but cube of float in FRAG",
        ),
        (
            "layout(binding = 0) uniform Camera { mat4 view; float exposure; };",
            "layout(binding = 0) uniform Camera { mat4 view; vec4 eye; float exposure; };",
            "`Camera` differs between VERT and FRAG: Camera.exposure moved from offset 64 to 80",
        ),
        (
            "struct L { float a; }; layout(binding = 0) uniform S { L l[2]; };",
            "struct L { int a; }; layout(binding = 0) uniform S { L l[2]; };",
            "between VERT and FRAG: L.a changed from float to int",
        ),
        (
            "layout(binding = 0) uniform S { mat4 m; };",
            "layout(binding = 0, row_major) uniform S { mat4 m; };",
            "between VERT and FRAG: S.m changed from mat4 to row_major mat4",
        ),
        (
            "layout(push_constant) uniform P { mat4 m; };",
            "layout(push_constant) uniform P { layout(offset = 48) vec4 tint; };",
            "between VERT and FRAG: P.m at offset 0 overlaps P.tint at offset 48",
        ),
        (
            "",
            "layout(location = 2) in vec2 v;",
            "FRAG reads `vec2 v` at location 2, which VERT does not write",
        ),
        (
            "layout(location = 0) out vec2 w;",
            "layout(location = 0) in vec3 v;",
            "FRAG reads `vec3 v` at location 0, where VERT writes `vec2 w`",
        ),
        (
            "layout(location = 0) out uint w;",
            "layout(location = 0) flat in int v;",
            "FRAG reads `int v` at location 0, where VERT writes `uint w`",
        ),
        (
            "layout(location = 0) out vec2 w[2];",
            "layout(location = 0) in vec2[3] v;",
            "FRAG reads `vec2[3] v` at location 2, which VERT does not write",
        ),
    ];
    let mut run = check_pairs(&cases.map(|(vertex, fragment, _)| (vertex, fragment))).failure();
    for (index, (.., message)) in cases.iter().enumerate() {
        let file = |extension| format!("`shaders/{index}.{extension}`");
        run = run.says(&message.replace("VERT", &file("vert")).replace("FRAG", &file("frag")));
    }
}

#[test]
fn values_for_each_vertex_pass_through_all_stages() {
    let vertex = glsl("layout(location = 0) out vec3 a;", "");
    let control = glsl(
        "layout(vertices = 3) out; layout(location = 0) in vec3 a[];
         layout(location = 0) out vec3 b[]; layout(location = 1) patch out float p[2];",
        "b[gl_InvocationID] = a[0];",
    );
    let evaluation = |patch| {
        let declarations = format!(
            "layout(triangles) in; layout(location = 0) in vec3 b[]; layout(location = 1) {patch};
             layout(location = 0) out vec3 c;"
        );
        glsl(&declarations, "c = b[0] * p[1];")
    };
    let geometry = glsl(
        "layout(triangles) in; layout(points, max_vertices = 1) out;
         layout(location = 0) in vec3 c[]; layout(location = 4) out vec3 d;",
        "d = c[2];",
    );
    let fragment = glsl("layout(location = 4) in vec3 d;", "vec3 e = d;");
    let with = |evaluation: &str| {
        let stages = [
            ("a.frag", &*fragment),
            ("a.vert", &vertex),
            ("a.tesc", &control),
            ("a.geom", &geometry),
        ];
        check("", &[&stages[..], &[("a.tese", evaluation)]].concat())
    };
    with(&evaluation("patch in float p[2]")).success();
    with(&evaluation("in float p[]")).failure().says("writes `patch float[2] p`");

    let mesh = glsl(
        "#extension GL_EXT_mesh_shader : require
         layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 4) out vec3 d[];",
        "",
    );
    check("", &[("a.mesh", &mesh), ("a.frag", &fragment)]).success();
}

#[test]
fn hlsl_structs_are_matched_member_by_member() {
    let vertex = "struct Out { float4 p : SV_Position; float2 uv : UV; float3 n : NORMAL; };
        Out main() { return (Out)0; }";
    let with = |members| {
        let fragment =
            format!("struct In {{ {members} }}; float4 main(In i) : SV_Target {{ return i.n.x; }}");
        check("", &[("a.vert.hlsl", vertex), ("a.frag.hlsl", &fragment)])
    };
    with("float2 uv : UV; float3 n : NORMAL;").success();
    with("float3 n : NORMAL;")
        .failure()
        .says("writes `vec2 uv`")
        .says("its output `n` is at location 1");
}

#[test]
fn only_ray_tracing_repeats_a_stage() {
    let empty = glsl("", "");
    check("", &[("a.frag", &empty), ("b.frag", &empty)])
        .failure()
        .says("are both fragment shaders");
    check("", &[("a.vert", &empty), ("a.comp", &empty)]).failure().says("do not mix");
    let ray = glsl("#extension GL_EXT_ray_tracing : require", "");
    check("", &[("a.rgen", &ray), ("a.rmiss", &ray), ("b.rmiss", &ray)]).success();
}

#[test]
fn variants_meet_on_their_axes_and_share_their_errors() {
    let rules =
        "rules = [{ match = \"a.*\", variants = { FOG = [false, true], TAPS = [1, 2, 3] } }]";
    let vertex = glsl("#if FOG\nlayout(location = 0) out float fog;\n#endif", "");
    let fragment = |body| glsl("layout(location = 0) in float fog;", body);
    check(
        rules,
        &[("a.vert", &vertex), ("a.frag", &fragment("\n#if FOG\nfloat f = fog;\n#endif\n"))],
    )
    .success();
    let run = check(rules, &[("a.vert", &vertex), ("a.frag", &fragment("float f = fog;"))]);
    let run = run.failure().says("with FOG=false, TAPS=1 and in other variants");
    assert_eq!(run.stderr.matches("does not write").count(), 1, "{}", run.stderr);
}
