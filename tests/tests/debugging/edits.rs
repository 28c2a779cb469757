//! Each of our edits of SPIR-V leaves a valid module, and the interface that it has without.

use crate::support::*;

#[track_caller]
fn assert_unchanged(settings: &str, name: &str, source: &str) {
    let project = project(settings, &[(name, source)]);
    let plain = interface(&project, name);
    for level in ["none", "performance"] {
        configure(&project, &format!("{FULL}\noptimize = '{level}'\n{settings}"));
        build(&project).success().never_says(FALLBACK);
        Described::of(&module(&project, name)).assert_sources(&[(name, source)]);
        assert_eq!(interface(&project, name), plain);
    }
}

#[test]
fn an_array_of_bools_is_copied() {
    let source = "#version 450\nlayout(binding = 0) buffer B { bool flags[3]; uint o; };\n\
        void main() { bool copy[3] = flags; o = copy[o] ? 1 : 2; }";
    assert_unchanged("", "a.comp", source);
}

#[test]
fn a_specialization_constant_picks_an_element() {
    for (global, body) in [
        ("", "const int size = SIZES[PICK] + 4; o[0] = size * PICK;"),
        ("const int SIZE = SIZES[PICK];", "o[0] = SIZE;"),
        ("const int SIZE = SIZES[PICK] + 4;", "o[0] = SIZE; if (o[1] > 0) o[2] = SIZE * 2;"),
    ] {
        let source = format!(
            "#version 450\nlayout(constant_id = 0) const int PICK = 1;\nconst int SIZES[3] = int[](1, 2, 3);\n\
             layout(binding = 0) buffer B {{ int o[]; }};\n{global}\nvoid main() {{ {body} }}"
        );
        assert_unchanged("", "a.comp", &source);
    }
}

#[test]
fn a_specialization_constant_is_a_length() {
    let source = "#version 450\nlayout(constant_id = 0) const int COUNT = 2;\nconst vec2 HALF = vec2(0.5);\n\
        layout(binding = 0) buffer B { vec2 o[COUNT + 1]; };\nshared vec2 all[COUNT];\n\
        void main() { all[0] = HALF; o[1] = all[0]; }";
    assert_unchanged("", "a.comp", source);
}

#[test]
fn optimising_merges_the_returns_of_main() {
    let source = "#version 450\nlayout(binding = 0) buffer B { uint o[]; };\n\
        void main() { uint i = gl_GlobalInvocationID.x; if (i > o[0]) return; o[i] = 1; }";
    assert_unchanged("", "a.comp", source);
}

#[test]
fn an_unused_resource_on_a_taken_binding_is_removed() {
    let source = "#version 450\nlayout(binding = 0) uniform sampler2D idle;\n\
        layout(binding = 0) buffer B { uint o; };\nlayout(binding = 1) uniform U { uint spare; };\n\
        void main() { o = 1; }";
    assert_unchanged("", "a.comp", source);
}

#[test]
fn open_numbers_are_given_in_the_same_order() {
    let source = "#version 450\nuniform sampler2D idle;\nuniform A { vec4 a; };\nuniform B { vec4 b; };\n\
        in vec4 first;\nin vec4 second;\nout vec4 color;\nvoid main() { color = second * b + first * a; }";
    assert_unchanged("auto-bind = true", "a.frag", source);
}

#[test]
fn a_struct_points_to_itself() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require\n\
        layout(buffer_reference) buffer Node;\nlayout(buffer_reference) buffer Node { Node next; uint value; };\n\
        layout(push_constant) uniform Push { Node head; };\nvoid main() { head.next.value = 1; }";
    assert_unchanged("", "a.comp", source);
}

/// Its image gets another format, its buffer loses its counter, and its matrix stays HLSL's.
const HLSL_RESOURCES: &str = "RWTexture2D<unorm float4> image : register(u0);\n\
    RWStructuredBuffer<float4> result : register(u1);\nRWStructuredBuffer<float4> idle : register(u2);\n\
    Texture2D spare : register(t3);\nstruct Push { float3x4 turn; };\n[[vk::push_constant]] Push push;\n\
    [numthreads(1, 1, 1)] void main() {\n    result[0] = mul(image[uint2(0, 0)].xyz, push.turn);\n}\n";

#[test]
fn hlsl_keeps_its_formats_counters_and_matrices() {
    assert_unchanged("", "a.comp.hlsl", HLSL_RESOURCES);
}

#[test]
#[ignore = "needs slangc"]
fn so_it_does_with_slangc() {
    assert_unchanged("compiler = 'slangc'", "a.comp.hlsl", HLSL_RESOURCES);
}

#[test]
fn legalising_replaces_a_copy_of_a_patch() {
    let source = "struct Point { float4 at : SV_Position; };\n\
        struct Factors { float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; };\n\
        [domain(\"tri\")] Point main(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> patch) {\n\
        Point result;\nresult.at = at.x * patch[0].at + at.y * patch[1].at;\nreturn result;\n}";
    assert_unchanged("", "a.tese.hlsl", source);
}

#[test]
fn every_language_is_emitted() {
    let shader = "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n\
        layout(binding = 0) uniform sampler2D image;\nvec4 dim(vec4 c) { return c * 0.625; }\n\
        void main() { if (uv.x < 0.0) { discard; } vec4 c = texture(image, uv); color = dim(c); }";
    for level in ["none", "performance"] {
        let emit = "emit = ['wgsl', 'msl', 'hlsl', 'glsl330', 'glsl300es']";
        let project =
            project(&format!("{FULL}\n{emit}\noptimize = '{level}'"), &[("a.frag", shader)]);
        build(&project).success().never_says("warning");
        Described::of(&module(&project, "a.frag")).assert_sources(&[("a.frag", shader)]);
        for ending in ["wgsl", "metal", "hlsl", "330.glsl", "300es.glsl"] {
            assert!(project.read(format!("gen/a.frag.{ending}")).contains("0.625"), "{ending}");
        }
    }
}
