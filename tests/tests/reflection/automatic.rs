//! Bindings and locations that the source leaves open.

use crate::support::*;

const MESH: &str = "auto-bind = true\npipelines = { mesh = [\"a.vert\", \"a.frag\"] }\n";

const VERTEX: &str = "#version 450
    uniform Skin { mat4 bone; } skin;
    uniform Camera { mat4 view; } camera;
    uniform sampler2D heights;
    in vec3 place;
    out mat2 frame; out vec2 uv; out Extra { float fog; vec3 glow; } extra;
    void main() {
        uv = place.xy; frame = mat2(1); extra.fog = 1; extra.glow = place;
        gl_Position = camera.view * skin.bone * textureLod(heights, uv, 0);
    }";

const FRAGMENT: &str = "#version 450
    uniform sampler2D paint;
    uniform Camera { mat4 view; } eye;
    layout(binding = 1) uniform sampler2D pinned;
    layout(binding = 7) uniform sampler2D heights;
    in Extra { float fog; vec3 glow; } more; in vec2 uv;
    out vec4 shade;
    void main() {
        shade = eye.view * texture(paint, uv) * texture(pinned, uv) * texture(heights, uv) * more.fog;
    }";

#[test]
fn the_lowest_free_number_in_the_order_of_declaration() {
    let source = "#version 450
        #define AT(n) layout(binding = n)
        uniform sampler2D unused, late;
        AT(0) uniform Zero { float a; };
        layout(set = 1) uniform Elsewhere { float b; } elsewhere;
        layout(std430, BINDING = 2) buffer Two { float c; };
        uniform sampler2D early;
        in mat3 frame; layout(location = 1) in vec2 uv; in float fog;
        out vec4 shade;
        void main() { shade = fog * texture(early, uv) * texture(late, uv) * a * c; }";
    run_source("a.frag", source, &[]).failure().says("a.frag:3");
    let report = report(run_source("a.frag", source, &["--auto-bind"]));
    assert_eq!(
        places(&report),
        ["0 0 Zero", "0 1 unused", "0 2 Two", "0 3 late", "0 4 early", "1 0 elsewhere"]
    );
    assert_eq!(locations(&report, "inputs"), ["0 fog", "1 uv", "2 frame"]);
    assert_eq!(locations(&report, "outputs"), ["0 shade"]);
}

#[test]
fn a_pipeline_is_numbered_jointly_by_name() {
    let project = package(MESH, &[("a.vert", VERTEX), ("a.frag", FRAGMENT)]);
    build(&project).success();
    let (vertex, fragment) = (built(&project, "a.vert"), built(&project, "a.frag"));
    assert_eq!(places(&vertex), ["0 0 skin", "0 2 camera", "0 7 heights"]);
    assert_eq!(places(&fragment), ["0 1 pinned", "0 2 eye", "0 3 paint", "0 7 heights"]);
    assert_eq!(locations(&vertex, "outputs"), ["0 frame", "2 uv", "3 extra.fog", "4 extra.glow"]);
    assert_eq!(locations(&fragment, "inputs"), ["2 uv", "3 more.fog", "4 more.glow"]);
}

#[test]
fn optimised_modules_are_renumbered_too() {
    let project =
        package(&format!("{MESH}optimize = \"size\""), &[("a.vert", VERTEX), ("a.frag", FRAGMENT)]);
    build(&project).success();
    let fragment = built(&project, "a.frag");
    assert_eq!(
        columns(&fragment["bindings"], &["binding", "kind"])[1..3],
        ["2 uniform_buffer", "3 combined_image_sampler"]
    );
    assert_eq!(columns(&fragment["inputs"], &["location", "type"])[..2], ["2 vec2", "3 float"]);
}

#[test]
fn pipelines_that_share_a_stage_reuse_numbers_that_never_meet() {
    let vertex =
        "#version 450\nuniform Camera { mat4 view; };\nvoid main() { gl_Position = view[0]; }";
    let fragment = |name| format!("#version 450\nuniform sampler2D {name};\nvoid main() {{}}");
    let project = package(
        "auto-bind = true\npipelines = { a = [\"a.frag\", \"a.vert\"], b = [\"a.vert\", \"b.frag\"] }",
        &[("a.vert", vertex), ("a.frag", &fragment("wood")), ("b.frag", &fragment("stone"))],
    );
    build(&project).success();
    assert_eq!(places(&built(&project, "a.vert")), ["0 0 Camera"]);
    assert_eq!(places(&built(&project, "a.frag")), ["0 1 wood"]);
    assert_eq!(places(&built(&project, "b.frag")), ["0 1 stone"]);
}

#[test]
fn loose_globals_of_two_files_stay_apart() {
    let vertex = "float4 corner; float4 main() : SV_Position { return corner; }";
    let fragment = "float gain; float4 main() : SV_Target { return gain; }";
    let project = package(
        "pipelines = { mesh = [\"a.vert.hlsl\", \"a.frag.hlsl\"] }",
        &[("a.vert.hlsl", vertex), ("a.frag.hlsl", fragment)],
    );
    build(&project).success();
    assert_eq!(columns(&built(&project, "a.vert.hlsl")["bindings"], &["binding"]), ["0"]);
    assert_eq!(columns(&built(&project, "a.frag.hlsl")["bindings"], &["binding"]), ["1"]);
}

#[test]
fn opengl_counts_each_class_apart() {
    let vertex = "#version 450
        uniform Camera { mat4 view; }; uniform sampler2D heights[2]; uniform vec4 shifts[3];
        void main() { gl_Position = view * shifts[0]; }";
    let fragment = "#version 450
        uniform sampler2D paint; buffer Hits { uint hits; }; uniform float gain; uniform vec4 shifts[3];
        out vec4 shade;
        void main() { shade = gain * shifts[1]; }";
    let project = package(
        &format!("{MESH}target = \"opengl4.5\""),
        &[("a.vert", vertex), ("a.frag", fragment)],
    );
    build(&project).success();
    let reflect = |file| report(run_reflect(&project, file, &["--target", "opengl4.5"]));
    assert_eq!(places(&reflect("gen/a.vert.spv")), ["0 0 Camera", "0 0 heights"]);
    let fragment = reflect("gen/a.frag.spv");
    assert_eq!(places(&fragment), ["0 0 Hits", "0 2 paint"]);
    assert_eq!(locations(&fragment, "uniforms"), ["0 shifts", "3 gain"]);
}

#[test]
fn a_resource_without_any_decoration_gets_a_set_too() {
    let source = "#version 460
        #extension GL_EXT_spirv_intrinsics : require
        uniform spirv_type(id = 26) custom_sampler;
        void main() {}";
    let report = report(run_source("a.frag", source, &["--auto-bind", "--validate"]));
    assert_eq!(bindings(&report), ["0 0 custom_sampler sampler 1"]);
}

#[test]
fn a_split_sampler_moves_with_its_texture() {
    let vertex =
        "#version 450\nuniform Camera { mat4 view; };\nvoid main() { gl_Position = view[0]; }";
    let fragment = "#version 450
        uniform sampler2D paint; out vec4 shade;
        void main() { shade = texture(paint, vec2(0)); }";
    let project =
        package(&format!("{MESH}target = \"wgpu\""), &[("a.vert", vertex), ("a.frag", fragment)]);
    build(&project).success();
    let bindings = &built(&project, "a.frag")["bindings"];
    assert_eq!(columns(bindings, &["binding", "kind"]), ["1 sampled_image", "501 sampler"]);
}
