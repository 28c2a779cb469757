//! Arrays that the source leaves open, and resources that overlap.

use headless::Gpu;
use shader_runtime::bytemuck;
use shader_tests::Project;
use shader_tests::vulkan::{Resource, dispatch};

use crate::{build, generate, package};

const OPEN: &str = "layout(binding = 0) uniform sampler2D t[];";

fn reading(declaration: &str, index: u32) -> String {
    format!("{declaration}\nvoid main() {{ textureSize(t[{index}], 0); }}")
}

#[test]
fn without_a_word_from_anyone_an_open_array_keeps_its_length() {
    let rust = generate(&package("", &[("a.comp", &reading(OPEN, 2))]));
    assert!(rust.contains("pub t: [R::CombinedImageSampler; 3],"), "{rust}");
}

#[test]
fn a_capacity_opens_it_however_the_source_spells_it() {
    let spellings = [
        ("a.comp", reading(OPEN, 1)),
        ("b.comp", reading("layout(binding = 0) uniform sampler2D[] t;", 1)),
        ("c.comp", reading("#define NONE\n#define DECLARE(name) name[NONE]\nlayout(binding = 0) uniform sampler2D DECLARE(t);", 1)),
        ("d.comp", "layout(binding = 0) buffer B { uint t[2]; } t[];\nvoid main() { t[1].t[0] = 1; }".into()),
        ("e.comp.hlsl", "RWBuffer<uint> t[] : register(u0);\n[numthreads(1, 1, 1)] void main() { t[1][0] = 1; }".into()),
    ];
    for (name, text) in &spellings {
        for settings in ["", "optimize = 'performance'"] {
            let project = package(&format!("bindings.t.capacity = 9\n{settings}"), &[(name, text)]);
            let rust = generate(&project);
            assert!(
                rust.contains("runtime_array()") && rust.contains("with_capacity(9)"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_capacity_must_reach_a_constant_index_and_cannot_change_a_stated_length() {
    let settings = "bindings.t.capacity = 4";
    build(&package(settings, &[("a.comp", &reading(OPEN, 4))]))
        .failure()
        .says("a.comp:2")
        .says("needs 5 descriptors");
    for stated in [
        "#if 0\nt[];\n#endif\nlayout(binding = 0) uniform sampler2D t[1];",
        &format!("{OPEN}\nlayout(binding = 0) uniform sampler2D t[2];"),
    ] {
        build(&package(settings, &[("a.comp", &reading(stated, 0))]))
            .failure()
            .says("`capacity` cannot apply");
    }
}

#[test]
fn stages_need_not_agree_on_a_length_that_the_source_leaves_open() {
    let settings = "pipelines.p = ['a.vert', 'a.frag']";
    let with =
        |fragment: &str| package(settings, &[("a.vert", &reading(OPEN, 2)), ("a.frag", fragment)]);
    assert!(generate(&with(&reading(OPEN, 5))).contains("Sampler; 6],"));
    assert!(
        generate(&with(&reading("layout(binding = 0) uniform sampler2D t[8];", 0)))
            .contains("Sampler; 8],")
    );
    build(&with(&reading("layout(binding = 0) uniform sampler2D t[2];", 0)))
        .failure()
        .says("3 descriptors");
}

#[test]
fn a_vendored_result_knows_its_open_arrays() {
    let project = package("bindings.t.capacity = 9", &[("a.comp", &reading(OPEN, 1))]);
    project.shader(&["vendor"]).success();
    std::fs::remove_dir_all(project.cache()).unwrap();
    assert_eq!(build(&project).success().compiled(), [""; 0]);
    assert!(project.read("out/shaders.rs").contains("with_capacity(9)"));
}

#[test]
fn a_pattern_that_applies_to_nothing_gets_a_warning() {
    let project = package("bindings.'t*'.dynamic = true", &[("a.comp", &reading(OPEN, 0))]);
    build(&project)
        .success()
        .says("`bindings.t*` has no effect: it matches no resource that its keys");
    build(&package("bindings.'a b*'.dynamic = true", &[])).failure().says("is not an identifier");
}

fn built_overlap() -> (Project, Vec<u32>) {
    let project = Project::fault("engines/unused-overlap");
    (project.shader(&["build", ".", "--out", "out", "--validate"]).success())
        .says("warning: `unused` (combined image sampler) shares set 0, binding 0 with `B` (storage buffer)")
        .says("a.comp:2");
    let words =
        bytemuck::pod_collect_to_vec(&std::fs::read(project.path("out/a.comp.spv")).unwrap());
    (project, words)
}

#[test]
fn an_unused_resource_gives_way_to_a_used_one() {
    let rust = built_overlap().0.read("out/shaders.rs");
    assert!(
        rust.contains("DescriptorKind::StorageBuffer") && !rust.contains("CombinedImageSampler")
    );

    let buffer = "layout(binding = 0) buffer B { uint v; };\nvoid main() { v = 1; }";
    let vertex =
        |body: &str| format!("layout(binding = 0) uniform sampler2D s;\nvoid main() {{ {body} }}");
    let with = |body| {
        package(
            "pipelines.p = ['a.vert', 'a.frag']",
            &[("a.vert", &vertex(body)), ("a.frag", buffer)],
        )
    };
    let project = with("");
    build(&project)
        .success()
        .says("with `B` (storage buffer) of `shaders/a.frag`")
        .says("a.vert:2");
    assert!(!project.read("out/shaders.rs").contains("CombinedImageSampler"));
    build(&with("textureSize(s, 0);")).failure().says("set 0, binding 0 is `s`");
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_used_resource_is_what_the_driver_writes() -> headless::Result {
    let gpu = Gpu::with_validation(&[])?;
    let buffer = gpu.buffer(&[0_u32])?;
    dispatch(&gpu, &built_overlap().1, &[Resource::storage(buffer.handle)], 1)?;
    assert_eq!(buffer.read::<u32>(), [1]);
    gpu.finish()
}
