//! What is reflected, and the Rust for it.

use serde_json::{Value, json};
use shader_macros::include_shader;
use shader_runtime::{PushConstants, RuntimeArray};

use crate::{COMPUTE, package, reflect, rust};

include_shader!(mod kinds = source = "
    struct Light { place: vec3f, turn: mat3x2f }
    struct Scene { lights: array<Light, 2>, @size(64) last: f32 }
    struct Tail { place: vec3f }
    struct Pushed { @size(48) scale: f32 }
    @group(0) @binding(0) var<uniform> scene: Scene;
    @group(0) @binding(1) var<uniform> turn: mat2x2f;
    @group(0) @binding(2) var<storage> tail: Tail;
    @group(0) @binding(3) var<storage> lights: array<Light>;
    @group(1) @binding(0) var shadows: texture_depth_2d;
    @group(1) @binding(1) var compare: sampler_comparison;
    var<immediate> pushed: Pushed;
    @vertex fn main(@location(3) weights: vec2f, @location(0) index: u32) -> @builtin(position) vec4f {
        return vec4f(scene.last);
    }", language = "wgsl", target = "wgpu");

#[test]
fn structs_have_the_names_members_and_sizes_of_the_source() {
    assert_eq!((size_of::<kinds::Scene>(), std::mem::offset_of!(kinds::Scene, last)), (160, 96));
    let light = kinds::Light { turn: [[1.0, 2.0]; 3], ..Default::default() };
    assert_eq!(
        kinds::Scene { lights: [light; 2], ..Default::default() }.lights[1].turn[2],
        [1.0, 2.0]
    );
    assert_eq!(size_of_val(&kinds::Turn::default().data), 16);
    assert_eq!(
        (
            size_of::<kinds::Tail>(),
            size_of::<kinds::Push>(),
            <kinds::Push as PushConstants>::OFFSET
        ),
        (16, 48, 0)
    );
    assert_eq!(<kinds::Lights as RuntimeArray>::STRIDE, 48);
    assert_eq!(size_of_val(&kinds::Vertex { index: 1, weights: [0.0; 2] }), 12);
    assert!(kinds::bindings::COMPARE.is_comparison());
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn an_entry_point_has_its_own_resources_and_those_that_none_uses() {
    let project = package("");
    project.write(
        "shaders/a.wgsl",
        "@group(0) @binding(0) var<uniform> few: vec4f;
        @group(0) @binding(0) var<storage> many: array<vec4f>;
        @group(0) @binding(1) var spare: sampler;
        @group(0) @binding(2) var<storage, read_write> log: u32;
        @vertex fn place() -> @builtin(position) vec4f { return few; }
        @fragment fn shade() -> @location(0) vec4f { return many[0]; }",
    );
    let of = |entry| reflect(&project, &["shaders/a.wgsl", "--entry", entry]);
    assert_eq!(names(&of("place")["bindings"]), ["few", "spare"]);
    assert_eq!(names(&of("shade")["bindings"]), ["many", "spare", "log"]);
}

#[test]
fn overrides_get_free_ids_and_say_what_is_odd() {
    let project = package("");
    let overrides = "enable f16;\noverride b = -2; @id(0) override a = 1.5h;\noverride open: u32;\n@id(9) override sum = b + 1;";
    project.write(
        "shaders/a.wgsl",
        format!("{overrides}\n@compute @workgroup_size(open, 2) fn main() {{}}"),
    );
    let report = reflect(&project, &["shaders/a.wgsl"]);
    let expected = json!([
        { "name": "a", "id": 0, "type": "float16_t", "default": 1.5 },
        { "name": "b", "id": 1, "type": "int", "default": -2 },
        { "name": "open", "id": 2, "type": "uint", "default": 1 },
    ]);
    assert_eq!(report["spec_constants"], expected);
    assert_eq!(report["entry_points"][0]["workgroup_size_ids"], json!([2, null, null]));
    let run = project.shader(&["check"]).success().says("`open` has no default").says("a.wgsl:3");
    run.says("`sum` is not in `Specialization`");
}

#[test]
fn constants_come_from_a_module_or_from_a_shader_that_stays_one() {
    let project = package("constants = ['limits.wesl', 'blur.wgsl']");
    project.write("shaders/base.wgsl", "const BASE = 4;");
    project.write(
        "shaders/limits.wesl",
        "import package::base::BASE;
        const LIGHTS = BASE * 2; const MASK = 0xffffffff; const ON = !false; const HALF = 0.5;
        const UP = vec3(0, 1.5, 0); const SIDE = vec2u(7); const GRID = array(1, 2); const LOW: i32 = -3;",
    );
    project.write("shaders/blur.wgsl", format!("const TILE = 8u;\n{COMPUTE}"));
    let rust = rust(&project);
    for line in [
        "LIGHTS: i32 = 8;",
        "MASK: u32 = 4294967295;",
        "ON: bool = true;",
        "HALF: f32 = 0.5;",
        "UP: [f32; 3] = [0.0, 1.5, 0.0];",
        "SIDE: [u32; 2] = [7, 7];",
        "LOW: i32 = -3;",
        "TILE: u32 = 8;",
        "pub mod blur_constants",
        "blur::SHADER",
    ] {
        assert!(rust.contains(line), "{line}");
    }
    assert!(!rust.contains("GRID") && !rust.contains("const BASE"));
}

#[test]
fn the_text_for_wgpu_needs_only_the_features_of_its_entry_point() {
    let project = package("target = 'wgpu'\nemit = 'wgsl'");
    project.write(
        "shaders/a.wgsl",
        "enable f16;
        var<immediate> tint: vec4f;
        const ONE = 1;
        @fragment fn plain() { switch 1 { case ONE: {} default: {} } }
        @fragment fn narrow() -> @location(0) vec4f { return vec4f(vec4h(dpdx(tint))); }",
    );
    rust(&project);
    let [plain, narrow] =
        ["plain", "narrow"].map(|it| project.read(format!("gen/a.wgsl.{it}.wgsl")));
    assert!(
        plain.starts_with("const ONE = 1;\n@fragment fn plain") && !plain.contains("narrow"),
        "{plain}"
    );
    let start = "diagnostic(off, derivative_uniformity);\nenable f16;\n@group(3) @binding(0) var<uniform> tint";
    assert!(narrow.starts_with(start), "{narrow}");
}

#[test]
fn what_naga_writes_wrongly_is_valid() {
    for target in ["vulkan1.0", "vulkan1.3"] {
        let project = package(&format!("validate = true\ntarget = '{target}'"));
        for (name, text) in
            [("a", include_str!("shaders/mended.wgsl")), ("b", include_str!("shaders/memory.wgsl"))]
        {
            project.write(format!("shaders/{name}.wgsl"), text);
        }
        rust(&project);
        assert_eq!(reflect(&project, &["shaders/a.wgsl"])["bindings"][1]["access"], "write");
    }
}

#[test]
fn it_is_translated_like_any_other_source() {
    let project = package("emit = ['msl', 'hlsl', 'glsl300es', 'wgsl']");
    project.write(
        "shaders/a.wgsl",
        "struct Look { tint: vec4f }
        @group(0) @binding(0) var<uniform> look: Look;
        @group(0) @binding(1) var map: texture_2d<f32>;
        @group(0) @binding(2) var nearest: sampler;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return look.tint * textureSample(map, nearest, uv); }",
    );
    project.write(
        "shaders/b.wgsl",
        "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }",
    );
    rust(&project);
    for (ending, word) in [
        ("metal", ".sample("),
        ("hlsl", ".Sample("),
        ("300es.glsl", "texture("),
        ("wgsl", "look.tint * textureSample"),
    ] {
        assert!(project.read(format!("gen/a.wgsl.{ending}")).contains(word), "{ending}");
    }
}
