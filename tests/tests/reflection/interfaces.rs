//! The parts of an interface that no case covers.

use serde_json::json;
use shader_tests::Project;

use crate::support::*;

#[test]
fn every_kind_of_descriptor() {
    let source = "#version 460
        #extension GL_EXT_ray_query : require
        layout(binding = 0) uniform samplerShadow nearer;
        layout(binding = 1) uniform isampler2DMSArray samples;
        layout(binding = 2) uniform texture2D depths[4];
        layout(binding = 3, rgba8ui) writeonly uniform uimage3D volume;
        layout(binding = 4) uniform samplerBuffer texels;
        layout(binding = 5, r32f) readonly uniform imageBuffer cells;
        layout(binding = 6, input_attachment_index = 2) uniform subpassInput below;
        layout(binding = 7) uniform accelerationStructureEXT scene;
        layout(location = 0) out float shade;
        float lit(texture2D map) { return texture(sampler2DShadow(map, nearer), vec3(0)); }
        void main() { shade = lit(depths[1]); }";
    let report = report(run_source("a.frag", source, &[]));
    let expected = [
        "sampler 1 read true",
        "combined_image_sampler 1 read false",
        "sampled_image 4 read true",
        "storage_image 1 write false",
        "uniform_texel_buffer 1 read false",
        "storage_texel_buffer 1 read false",
        "input_attachment 1 read false",
        "acceleration_structure 1 read false",
    ];
    assert_eq!(columns(&report["bindings"], &["kind", "count", "access", "comparison"]), expected);
    let image = |index: usize| &report["bindings"][index]["image"];
    let multisampled = json!({ "dimension": "2d", "arrayed": true, "depth": false, "multisampled": true,
        "sample_type": "int", "format": null, "input_attachment_index": null });
    assert_eq!(*image(1), multisampled);
    assert_eq!(image(3)["format"], "Rgba8ui");
    assert_eq!(image(6)["input_attachment_index"], 2);
}

#[test]
fn lengths_from_constant_expressions() {
    let source = "#version 450
        layout(local_size_x = 12, local_size_x_id = 0) in;
        layout(constant_id = 1) const int N = -7;
        layout(constant_id = 2) const bool WIDE = true;
        layout(binding = 0) uniform sampler2D a[gl_WorkGroupSize.x / 4];
        layout(binding = 1) uniform sampler2D b[-N / 2 + (N >> 1) + 6];
        layout(binding = 2) uniform sampler2D c[WIDE && N <= 0 ? ~N : 1];
        layout(binding = 3) uniform sampler2D d[N % 4 + (N != 3 ? 1 << 3 : 0)];
        void main() {}";
    let report = report(run_source("a.comp", source, &[]));
    assert_eq!(columns(&report["bindings"], &["count"]), ["3", "5", "6", "9"]);
}

#[test]
fn pointers_in_a_cycle_and_a_shader_record() {
    let source = "#version 460
        #extension GL_EXT_ray_tracing : require
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Leaf;
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; Leaf leaves[2]; };
        layout(buffer_reference) buffer Leaf { uint value; Node parent; };
        layout(shaderRecordEXT) buffer Record { float scale; Node root; } record;
        void main() { record.root.leaves[0].parent.next.leaves[1].value = 1; }";
    let report = report(run_source("a.rgen", source, &[]));
    assert_eq!(layout(&report["shader_records"][0]["block"]), "Record 16: scale 0, root 8");
    let mut pointees: Vec<String> = items(&report["pointees"]).iter().map(layout).collect();
    pointees.sort();
    assert_eq!(pointees, ["Leaf 16: value 0, parent 8", "Node 24: next 0, leaves 8 [8]"]);
}

#[test]
fn descriptor_heaps_have_no_binding() {
    let source = "#version 460
        #extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(descriptor_heap) buffer Model { vec4 place; } models[];
        void main() { gl_Position = models[gl_InstanceIndex].place; }";
    let report = report(run_source("a.vert", source, &["--auto-bind"]));
    assert_eq!(report["bindings"], json!([]));
    assert_eq!(columns(&report["heap_variables"], &["name"]), ["resource_heap", "Model"]);
    assert_eq!(layout(&report["heap_variables"][1]["block"]), "Model 16: place 0");
}

#[test]
fn the_table_shows_offsets_and_padding() {
    let project = Project::empty();
    project.write(
        "a.vert",
        "#version 450
        layout(set = 1, binding = 2) uniform Camera { float zoom; mat3 turn; vec2 lens[2]; } camera;
        layout(location = 3) in vec3 place;
        void main() { gl_Position.xyz = camera.turn * place; }",
    );
    let expected = "\
entry point main (vertex)

inputs
  location  name   type
  3         place  vec3

bindings
  set  binding  name    kind            count  access  details
  1    2        camera  uniform buffer  1      read    Camera

struct Camera (96 bytes)
  offset  size  name       type
  0       4     zoom       float
  4       12    (padding)
  16      48    turn       mat3, matrix stride 16
  64      32    lens       vec2[2], stride 16

capabilities
  Shader
";
    assert_eq!(project.shader(&["reflect", "a.vert"]).success().stdout, expected);
}
