//! What the stages of a pipeline hand each other.

use shader_tests::Project;

use crate::{build, generate, package};

#[test]
fn task_payloads_that_differ_are_an_error() {
    let project = Project::fault("engines/task-payload");
    (build(&project).failure().says("a.mesh:5")).says(
        "has the payload `p` (128 bytes: vec4[8]), but `shaders/a.task` has `p` (4 bytes: uint)",
    );

    project.write(
        "shaders/a.task",
        project.read("shaders/a.task").replace("uint id;", "vec4 pos[8]; uint id;"),
    );
    build(&project).success().says("warning").says("132 bytes");

    project.write("Cargo.toml", project.read("Cargo.toml").replace("\"a.task\", ", ""));
    build(&project).success().says("but the pipeline has no task shader");
}

#[test]
fn a_ray_shader_must_take_what_some_stage_passes() {
    let stage = |declarations: &str| {
        format!("#extension GL_EXT_ray_tracing : require\n{declarations}\nvoid main() {{}}")
    };
    let caller = stage(
        "struct Hit { vec3 colour; float distance; };\nlayout(location = 0) rayPayloadEXT Hit hit;
        layout(location = 1) rayPayloadEXT bool is_shadowed;\nlayout(location = 0) callableDataEXT vec4 data;",
    );
    let with = |name: &str, declarations: &str| {
        let files = [
            ("a.rgen", &*caller),
            ("a.rint", &stage("hitAttributeEXT vec4 surface;")),
            (name, &stage(declarations)),
        ];
        package(&format!("pipelines.p = ['a.rgen', 'a.rint', '{name}']"), &files)
    };
    generate(&with("a.rmiss", "layout(location = 0) rayPayloadInEXT bool shadowed;"));
    generate(&with(
        "a.rchit",
        "struct H { vec3 c; float d; };\nlayout(location = 0) rayPayloadInEXT H h;\nhitAttributeEXT vec2 uv;",
    ));
    (build(&with("a.rmiss", "layout(location = 0) rayPayloadInEXT vec3 colour;")).success())
        .says("takes the ray payload `colour` (12 bytes: vec3), which no stage passes")
        .says("`shaders/a.rgen` passes `hit` (16 bytes: vec3, float)");
    build(&with("a.rcall", "layout(location = 0) callableDataInEXT uint n;"))
        .success()
        .says("the callable data `n`");
    build(&with("a.rahit", "hitAttributeEXT mat2 frame;"))
        .success()
        .says("the hit attribute `frame`");
}

#[test]
fn an_input_that_is_never_read_still_needs_an_output() {
    let run = build(&Project::fault("engines/varyings")).success();
    let run = run.says("declares `vec2 uv` at location 1, which `shaders/a.vert` does not write");
    run.says("unused.frag:3").says("in the pipeline `q`").never_says("in the pipeline `p`");
}

#[test]
fn an_input_must_be_put_together_as_its_output_is() {
    let with = |output: &str, input: &str, read: &str| {
        let vertex = format!("layout(location = 0) out {output};\nvoid main() {{}}");
        let fragment = format!(
            "layout(location = 0) in {input};\nlayout(location = 0) out float o;\nvoid main() {{ o = {read}; }}"
        );
        package("pipelines.p = ['a.vert', 'a.frag']", &[("a.vert", &vertex), ("a.frag", &fragment)])
    };
    generate(&with("vec4 v", "vec2 v", "v.x"));
    build(&with("mat2 v", "vec2 v[2]", "v[1].x"))
        .success()
        .says("where `shaders/a.vert` writes `mat2 v`");
    build(&with("vec4 v[2]", "vec2 v[2]", "v[1].x")).success().says("writes `vec4[2] v`");
    build(&with("ivec2 v", "vec2 v", "1.0")).success().says("writes `ivec2 v`");
}
