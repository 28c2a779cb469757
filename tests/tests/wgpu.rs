//! `target = "wgpu"`: split samplers, and errors for what wgpu cannot take.

use std::process::Command;

use serde_json::Value;
use shader_tests::{Project, Run, checkout};

const PRELUDE: &str = "layout(location = 0) out vec4 colour;";

fn fragment(extension: &str, declarations: &str, body: &str) -> String {
    let extension = if extension.is_empty() {
        String::new()
    } else {
        format!("#extension {extension} : require")
    };
    format!("#version 460\n{extension}\n{PRELUDE}\n{declarations}\nvoid main() {{ {body} }}\n")
}

fn build(project: &Project, flags: &[&str]) -> Run {
    project.shader(&[&["build", "shaders", "--out", "gen", "--target", "wgpu"], flags].concat())
}

const SAMPLERS: &str = "
    layout(binding = 0) uniform sampler2D maps[3];
    layout(binding = 1) uniform sampler2DShadow shadow;
    layout(set = 1, binding = 499) uniform samplerCube unused;
    layout(binding = 2) uniform sampler2DMS samples;
    layout(binding = 3) uniform texture2D plain;
    layout(binding = 4) uniform samplerShadow comparing;
    layout(location = 0) flat in int index;
    vec4 inner(sampler2D map) { return texture(map, vec2(textureSize(map, 0))); }
    vec4 outer(sampler2D map, sampler2D all[3]) {
        vec4 sum = inner(map);
        for (int i = 0; i < 3; i++) switch (i) { case 0: break; default: sum += inner(all[i]); }
        return sum;
    }
    float lit(sampler2DShadow map) { return textureOffset(map, vec3(0.5), ivec2(1)); }
    float lit(texture2D map, samplerShadow how) { return texture(sampler2DShadow(map, how), vec3(0)); }
    vec4 first(sampler2DMS map) { return texelFetch(map, ivec2(0), 0); }";
const SAMPLING: &str = "colour = outer(maps[index], maps) + inner(maps[2]) + first(samples)
    + lit(shadow) + lit(plain, comparing) + textureGather(maps[0], vec2(0), 1);";

const BLOCKS: &str = "
    struct S { mat4 m; vec3 v; };
    layout(push_constant) uniform P { layout(offset = 16) float pushed[3]; S nested; };
    layout(binding = 0) uniform U { float weights[4]; mat2 turns[2]; };
    layout(binding = 1, scalar) buffer Tight { float a; vec4 b; layout(offset = 64) uint count; };
    layout(binding = 2, row_major) buffer Rows { mat3x4 wide; S all[]; };";
const ACCESSES: &str = "S copy = all[all.length() - 1]; all[0] = nested; wide[1] = b;
    colour = copy.m[0] * pushed[atomicAdd(count, 1)] + weights[2] + turns[1][1].xyxy;";

/// Shaders that need each of the rewrites.
fn accepted() -> Project {
    let project = Project::empty();
    project.copy(&checkout().join("tests/apis/shaders/wgpu"), "shaders");
    project.write("shaders/samplers.frag", fragment("", SAMPLERS, SAMPLING));
    project.write("shaders/blocks.frag", fragment("GL_EXT_scalar_block_layout", BLOCKS, ACCESSES));
    // More source text than one instruction holds.
    project.write(
        "shaders/long.frag",
        fragment("", &"// padding\n".repeat(30_000), "colour = vec4(1);"),
    );
    project
}

fn bindings(project: &Project, arguments: &[&str]) -> Vec<String> {
    let run = project.shader(&[&["reflect", "--json", "--target", "wgpu"], arguments].concat());
    let report: Value = serde_json::from_str(&run.success().stdout).unwrap();
    let describe = |it: &Value| {
        format!("{}.{} {} {} {}", it["set"], it["binding"], it["name"], it["kind"], it["count"])
    };
    report["bindings"].as_array().unwrap().iter().map(|it| describe(it).replace('"', "")).collect()
}

#[test]
fn samplers_go_500_above_their_textures() {
    let project = accepted();
    let expected = [
        "0.0 maps sampled_image 3",
        "0.1 shadow sampled_image 1",
        "0.2 samples sampled_image 1",
        "0.3 plain sampled_image 1",
        "0.4 comparing sampler 1",
        "0.500 maps_sampler sampler 3",
        "0.501 shadow_sampler sampler 1",
        "1.499 unused sampled_image 1",
        "1.999 unused_sampler sampler 1",
    ];
    assert_eq!(bindings(&project, &["shaders/samplers.frag"]), expected);
    let hlsl = bindings(&project, &["shaders/shared.comp.hlsl"]);
    assert_eq!([&hlsl[0], &hlsl[2]], ["0.0 ramp sampled_image 1", "0.500 wrap sampler 1"]);

    let declarations = "uniform Light { vec4 light; }; uniform sampler2D map;";
    project
        .write("auto.frag", fragment("", declarations, "colour = light * texture(map, vec2(0));"));
    let automatic = bindings(&project, &["auto.frag", "--auto-bind"]);
    assert_eq!(automatic[1..], ["0.1 map sampled_image 1", "0.501 map_sampler sampler 1"]);
}

#[test]
fn modules_compiled_for_vulkan_are_rewritten_too() {
    let project = accepted();
    project.shader(&["build", "shaders/samplers.frag", "--out", "vulkan"]).success();
    let split = bindings(&project, &["vulkan/samplers.frag.spv"]);
    assert_eq!(split, bindings(&project, &["shaders/samplers.frag"]));
}

const FLAGS: [&[&str]; 3] =
    [&["--debug-info"], &["--optimize", "size"], &["--optimize", "performance"]];

#[test]
fn debug_info_and_optimisation_work() {
    let project = accepted();
    for flags in FLAGS {
        let run = build(&project, flags).success();
        assert!(!run.stderr.contains("warning"), "{flags:?}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn rewritten_modules_are_valid() {
    let project = accepted();
    for flags in FLAGS {
        build(&project, flags).success();
        let files = project.path("gen").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let modules: Vec<_> = files.filter(|path| path.extension().unwrap() == "spv").collect();
        assert_eq!(modules.len(), 14);
        for module in modules {
            // A module from WGSL is SPIR-V 1.4, which wgpu never reads: it gets the text inside.
            let is_from_wgsl = module.file_name().unwrap().to_string_lossy().contains(".wgsl");
            let target = if is_from_wgsl { "vulkan1.2" } else { "vulkan1.1" };
            Run::of(Command::new("spirv-val").args(["--target-env", target]).arg(module)).success();
        }
    }
}

/// The extension, line 4, the body of `main` on line 5, and the line, message and fix of the error.
#[rustfmt::skip]
const REFUSED: &[(&str, &str, &str, u32, &str, &str)] = &[
    ("", "layout(binding = 500) uniform sampler2D map;", "",
     4, "the sampler of `map` goes on binding 1000", "below 500"),
    ("", "layout(binding = 1) uniform sampler2D map; layout(binding = 501) uniform sampler other;", "",
     4, "binding 501 of set 0, where `other` is", "another binding"),
    ("", "layout(binding = 1) uniform sampler2D map; layout(binding = 2) uniform sampler map_sampler;", "",
     4, "needs the name `map_sampler`", "rename"),
    ("", "layout(binding = 1000) uniform texture2D map;", "", 4, "binding 1000", "below 1000"),
    ("", "layout(set = 8, binding = 0) uniform texture2D map;", "", 4, "set 8", "from 0 to 7"),
    ("GL_EXT_buffer_reference", "layout(buffer_reference) buffer P { vec4 v; }; layout(push_constant) uniform C { P p; };",
     "colour = p.v;", 4, "buffer device addresses", "storage block"),
    ("GL_EXT_shader_8bit_storage", "layout(binding = 0) buffer B { uint8_t b; };", "colour = vec4(uint(b));",
     4, "8-bit members", "bitfieldExtract"),
    ("GL_EXT_nonuniform_qualifier", "layout(binding = 0) uniform sampler2D maps[2];",
     "colour = texture(maps[nonuniformEXT(int(gl_FragCoord.x))], vec2(0));", 5, "non-uniform", "remove `nonuniformEXT`"),
    ("", "layout(input_attachment_index = 0, binding = 0) uniform subpassInput last;", "colour = subpassLoad(last);",
     4, "input attachments", "texelFetch"),
    ("", "layout(binding = 0) uniform samplerBuffer texels;", "colour = texelFetch(texels, 0);",
     4, "texel buffers", "storage block"),
    ("", "layout(constant_id = 0) const int N = 2; float values[N];", "colour = vec4(values[0]);",
     4, "specialization constant: `N`", "#define"),
    ("", "layout(binding = 0, r32ui) uniform uimage2D counts;", "imageAtomicAdd(counts, ivec2(0), 1u);",
     5, "atomic operations on images", "storage block"),
    ("GL_EXT_demote_to_helper_invocation", "", "demote;", 5, "`demote`", "`discard`"),
    ("", "layout(binding = 0) uniform sampler2DShadow maps[2];", "colour.x = texture(maps[0], vec3(0));",
     4, "an array of shadow samplers: `maps`", "sampler2DArrayShadow"),
    ("", "", "colour.x = float(gl_HelperInvocation);", 5, "built-in variable HelperInvocation", "do without"),
    ("GL_EXT_scalar_block_layout", "layout(binding = 0, scalar) uniform Tight { float a[300]; };", "colour.x = a[1];",
     4, "the block `Tight`", "std140"),
    ("", "layout(binding = 0) uniform sampler2DArray map;", "colour.x = textureSize(map, 0).z;",
     5, "the number of a texture's layers", "in a block"),
    // naga accepts the rest, and computes something else.
    ("", "layout(binding = 0) uniform B { vec4 v; } blocks[2];", "colour = blocks[1].v;",
     4, "an array of buffers in SPIR-V: `blocks`", "one block"),
    ("GL_EXT_scalar_block_layout", "layout(binding = 0, scalar, row_major) uniform Rows { mat2 m[300]; };",
     "colour.xy = m[1][1];", 4, "the block `Rows`", "std140"),
    ("", "layout(location = 0, component = 1) in float second;", "colour.x = second;",
     4, "`layout(component)`: `second`", "its own"),
];

#[test]
fn each_refusal_names_its_line_and_its_fix() {
    let project = Project::empty();
    for (index, (extension, declarations, body, ..)) in REFUSED.iter().enumerate() {
        project.write(format!("shaders/case{index}.frag"), fragment(extension, declarations, body));
    }
    let others = [
        ("a.geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"),
        ("a.comp", "layout(local_size_x_id = 0) in; void main() {}"),
        ("a.vert", "void main() { gl_Position = vec4(gl_DrawID); }"),
    ];
    for (name, text) in others {
        project.write(format!("shaders/{name}"), format!("#version 460\n{text}"));
    }
    let run = build(&project, &[]).failure().says("geometry shaders").says("`gl_DrawID`");
    let run = run.says("a workgroup size that is a specialization constant");
    for (index, (.., line, message, fix)) in REFUSED.iter().enumerate() {
        let place = format!("case{index}.frag:{line}:");
        let is_it =
            |error: &str| [&place[..], message, fix].iter().all(|part| error.contains(part));
        assert!(run.stderr.split("error: ").any(is_it), "{place} {message}\n{}", run.stderr);
    }
}

#[test]
fn stages_of_a_pipeline_must_declare_varyings_alike() {
    let settings =
        "[package.metadata.shaders]\ntarget = 'wgpu'\npipelines.a = ['a.vert', 'a.frag']";
    let project = Project::package("wgpu-varyings", settings);
    let outputs = "layout(location = 0) out vec4 wide; layout(location = 1) out vec2 smooth_one;
        layout(location = 2) out uint index; layout(location = 3) out mat2 turn;";
    let inputs = "layout(location = 0) in vec3 wide; layout(location = 1) flat in vec2 flat_one;
        layout(location = 2) flat in uint index; layout(location = 3) in mat2 turn;
        layout(location = 5) in float unused;";
    project.write("src/lib.rs", "");
    project.write(
        "shaders/a.vert",
        format!("#version 450\n{outputs} void main() {{ gl_Position = vec4(0); }}"),
    );
    project.write("shaders/a.frag", fragment("", inputs, "colour = vec4(wide, flat_one.x);"));
    let run = (project.shader(&["check"]).failure())
        .says("a.frag has a vector of 3 in `wide`")
        .says("a.vert has a vector of 4")
        .says("has a flat vector of 2 in `flat_one`")
        .says("a.vert has nothing");
    assert_eq!(run.stderr.matches("error: at location").count(), 3, "{}", run.stderr);
}
