//! The `sets` and `push-range` settings.

use crate::{build, generate, package};

const SET: &str = "sets.frame = { header = 'frame.glsl', set = 0, match = 'matched.*' }";
const HEADER: (&str, &str) = (
    "frame.glsl",
    "#ifndef EXTRA\n#define EXTRA\n#endif
layout(set = 0, binding = 0) uniform Frame { EXTRA vec4 tint; float time; } frame;
layout(set = 0, binding = 1) uniform sampler2D shadows[2];
layout(set = 0, binding = 2) readonly buffer Lights { vec4 lights[]; };",
);
const INCLUDER: &str = "#include \"frame.glsl\"\nvoid main() {}";

#[test]
fn a_shader_that_disagrees_is_shown_beside_the_header() {
    for (declaration, cause, line) in [
        (
            "layout(binding = 0) uniform Frame { float time; };",
            "Frame.time moved from offset 16 to 0",
            4,
        ),
        ("layout(binding = 0) uniform Other { mat4 view; };", "Frame.view was added", 4),
        (
            "layout(binding = 0) buffer Frame { vec4 tint; };",
            "a storage buffer here, and a uniform buffer there",
            4,
        ),
        (
            "layout(binding = 1) uniform sampler2D shadows[3];",
            "3 descriptors here, and 2 descriptors there",
            5,
        ),
        (
            "layout(binding = 1) uniform samplerCube shadows[2];",
            "cube of float here, and 2D of float there",
            5,
        ),
        (
            "layout(binding = 3) uniform sampler2D shadows[2];",
            "at binding 3 here, and at binding 1 there",
            5,
        ),
        ("layout(binding = 2) buffer Lights { vec4 lights[]; };", "writable here", 6),
    ] {
        let project =
            package(SET, &[HEADER, ("matched.comp", &format!("{declaration}\nvoid main() {{}}"))]);
        let theirs = HEADER.1.lines().nth(line - 1).unwrap();
        (build(&project).failure().says("disagrees with the shared set `frame`").says(cause))
            .says("matched.comp:2")
            .says(declaration)
            .says(&format!("shaders/frame.glsl:{line}: {theirs}"));
    }
}

#[test]
fn an_includer_may_not_change_the_set_or_add_to_it() {
    let with =
        |text: &str| package(SET, &[HEADER, ("matched.comp", "void main() {}"), ("a.comp", text)]);
    build(&with(&format!("#define EXTRA float first;\n{INCLUDER}")))
        .failure()
        .says("Frame.tint moved from offset 0 to 16");
    (build(&with(&format!("layout(binding = 9) uniform sampler2D own;\n{INCLUDER}"))).failure())
        .says("that has no binding 9")
        .says("`frame.glsl` declares `frame` at binding 0");
}

#[test]
fn a_part_of_the_set_or_an_alias_of_an_array_agrees() {
    let text = "layout(binding = 0) uniform Frame { vec4 tint; };\nlayout(binding = 1) uniform sampler3D volumes[2];\nvoid main() {}";
    assert_eq!(
        generate(&package(SET, &[HEADER, ("matched.comp", text)]))
            .matches("pub struct Set0")
            .count(),
        1
    );
}

#[test]
fn the_other_stages_of_a_pipeline_must_agree_too() {
    let settings =
        "sets.frame = { header = 'frame.glsl', set = 0 }\npipelines.p = ['a.vert', 'a.frag']";
    let own = "layout(binding = 5) uniform sampler2D own;\nvoid main() {}";
    build(&package(settings, &[HEADER, ("a.vert", INCLUDER), ("a.frag", own)]))
        .failure()
        .says("a.frag:2")
        .says("no binding 5");
}

#[test]
fn a_variant_that_skips_the_include_has_a_set_of_its_own() {
    let text = "#if SHARED\n#include \"frame.glsl\"\n#else\nlayout(binding = 0) buffer Own { uint n; };\n#endif\nvoid main() {}";
    let settings =
        "sets.frame = { header = 'frame.glsl', set = 0 }\nvariants.SHARED = [false, true]";
    assert_eq!(
        generate(&package(settings, &[HEADER, ("a.comp", text)]))
            .matches("pub struct Set0")
            .count(),
        2
    );
}

#[test]
fn stages_and_hints_are_the_sets() {
    let reader = "#include \"frame.glsl\"\nvoid main() { gl_Position = frame.tint; }";
    let settings =
        "sets.frame = { header = 'frame.glsl', set = 0, stages = ['fragment', 'compute'] }";
    let rust = generate(&package(settings, &[HEADER, ("a.vert", INCLUDER)]));
    assert!(rust.contains("rt::Stages::FRAGMENT.union(rt::Stages::COMPUTE)"));
    build(&package(settings, &[HEADER, ("a.vert", reader)]))
        .failure()
        .says("list `vertex` among the set's `stages`");
    let settings =
        format!("{settings}\nrules = [{{ match = 'a.vert', bindings.frame.dynamic = true }}]");
    build(&package(&settings, &[HEADER, ("a.vert", INCLUDER)])).failure().says("other hints here");
}

#[test]
fn wgpu_must_be_told_of_a_comparison() {
    let header = (
        "frame.glsl",
        "layout(binding = 0) uniform texture2D depths;\nlayout(binding = 1) uniform samplerShadow less;",
    );
    let text = "#include \"frame.glsl\"\nlayout(location = 0) out float lit;\nvoid main() { lit = texture(sampler2DShadow(depths, less), vec3(0)); }";
    let project = package(
        "target = 'wgpu'\nsets.frame = { header = 'frame.glsl', set = 0 }",
        &[header, ("a.frag", text)],
    );
    build(&project)
        .failure()
        .says("`bindings.depths.comparison = true`")
        .says("`bindings.less.comparison = true`");
}

#[test]
fn mistakes_in_the_setting_are_named() {
    for (settings, message) in [
        ("sets.frame = { header = 'frame.glsl' }", "needs a `header` and a `set`"),
        (
            "sets.frame = { header = 'frame.glsl', set = 0, stage = 'vertex' }",
            "did you mean `stages`?",
        ),
        ("sets.frame = { header = 'frame.glsl', set = 1 }", "declares nothing in set 1"),
        ("sets.frame = { header = 'gone.glsl', set = 0 }", "there is no such file"),
        ("sets.frame = { header = 'a.comp', set = 0 }", "`sets` lists a shader"),
        (
            "sets = { a = { header = 'frame.glsl', set = 0 }, b = { header = 'frame.glsl', set = 0 } }",
            "`a` and `b` are both set 0",
        ),
        ("push-range = 30", "a multiple of 4"),
    ] {
        build(&package(settings, &[HEADER, ("a.comp", INCLUDER)])).failure().says(message);
    }
    build(&package(SET, &[HEADER, ("a.comp", INCLUDER)]))
        .success()
        .says("`matched.*` in the set `frame` matches no shader");
}

#[test]
fn an_edit_of_the_header_reaches_a_shader_that_does_not_include_it() {
    let project = package(SET, &[HEADER, ("matched.comp", "void main() {}")]);
    generate(&project);
    project.write("shaders/frame.glsl", HEADER.1.replace("shadows[2]", "shadows[7]"));
    let rust = generate(&project);
    assert!(rust.contains("Sampler; 7]") && !rust.contains("Sampler; 2]"));

    project.write("shaders/frame.glsl", "broken");
    project.shader(&["check", "shaders/matched.comp"]).failure().says("frame.glsl");
}

#[test]
fn an_hlsl_header_declares_a_set() {
    let header = (
        "frame.hlsli",
        "cbuffer Frame : register(b0) { float time; };\nTexture2D textures[] : register(t1);",
    );
    let text = "#include \"frame.hlsli\"\nfloat4 main() : SV_Target { return time; }";
    let rust = generate(&package(
        "sets.frame = { header = 'frame.hlsli', set = 0 }",
        &[header, ("a.frag.hlsl", text)],
    ));
    assert!(rust.matches("pub struct Set0").count() == 1 && rust.contains("runtime_array()"));
}

#[test]
fn a_header_of_sets_and_constants_is_vendored() {
    let project = package(
        &format!("{SET}\nconstants = ['frame.glsl']"),
        &[HEADER, ("matched.comp", INCLUDER)],
    );
    let modules = |rust: String| {
        Vec::from_iter(rust.lines().filter(|it| !it.contains("RECIPE")).map(str::to_owned))
    };
    let compiled = modules(generate(&project));
    project.shader(&["vendor"]).success();
    std::fs::remove_dir_all(project.cache()).unwrap();
    assert_eq!(build(&project).success().compiled(), [""; 0]);
    assert_eq!(modules(project.read("out/shaders.rs")), compiled);
    assert!(!project.path("out/frame.glsl.spv").exists());
}

#[test]
fn push_constants_must_fit_the_shared_range() {
    let pushing =
        ("a.frag", "layout(push_constant) uniform Big { mat4 a; vec4 b; };\nvoid main() {}");
    build(&package("push-range = 64", &[pushing]))
        .failure()
        .says("a.frag:2")
        .says("end at byte 80, past the `push-range` of 64");
    build(&package("push-range = { size = 128, stages = 'vertex' }", &[pushing]))
        .failure()
        .says("to the fragment stage");
    let settings = "push-range = 128\npipelines.p = ['a.vert', 'a.frag']\nrules = [{ match = '*.vert', push-range = 96 }]";
    build(&package(settings, &[pushing, ("a.vert", "void main() {}")]))
        .failure()
        .says("differ in `push-range`");
    build(&package("push-range = 128\ntarget = 'wgpu'", &[pushing]))
        .success()
        .says("`push-range` has no effect");
}

#[test]
fn a_variant_that_skips_the_header_lacks_the_set() {
    let settings =
        format!("{SET}\nrules = [{{ match = 'a.comp', variants = {{ LIT = [false, true] }} }}]");
    let shader = "#if LIT\n#include \"frame.glsl\"\n#endif\nvoid main() {}";
    let rust = generate(&package(
        &settings,
        &[HEADER, ("a.comp", shader), ("matched.comp", "void main() {}")],
    ));
    let info =
        |variant: &str| rust.split_once(variant).unwrap().1.split_once(".recipe(").unwrap().0;
    assert!(info(".variant(\"LIT=true\")").contains("SHADOWS"));
    assert!(!info(".variant(\"LIT=false\")").contains("SHADOWS"));
}

#[test]
fn a_shader_for_another_api_cannot_have_the_set() {
    for target in ["wgpu", "opengl4.5"] {
        let settings =
            format!("{SET}\nrules = [{{ match = 'matched.comp', target = '{target}' }}]");
        let project = package(&settings, &[HEADER, ("matched.comp", "void main() {}")]);
        build(&project)
            .failure()
            .says(&format!("is for `vulkan1.2`, and this shader for `{target}`"));
    }
}

#[test]
fn a_hidden_counter_is_refused_by_name() {
    let header = ("frame.hlsl", "[[vk::binding(0)]] AppendStructuredBuffer<uint> found;");
    let shader = "#include \"frame.hlsl\"\n[numthreads(1, 1, 1)] void main() { found.Append(1); }";
    let project = package(
        "sets.frame = { header = 'frame.hlsl', set = 0 }",
        &[header, ("a.comp.hlsl", shader)],
    );
    build(&project).failure().says("a shared set has no hidden counters");
}
