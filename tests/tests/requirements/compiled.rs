//! The rules that GLSL can reach, each beside a shader that comes close and needs nothing.

use headless::Gpu;
use headless::ash::vk;
use shader_runtime::Shader;
use shader_runtime::ash_038::DeviceFeatures;
use shader_tests::Project;

use crate::device::{create_modules, features};
use crate::support::*;

/// A file, its extensions without `GL_`, its text, and all the names of its requirements.
type Case = (&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("add_buffer.comp", "EXT_shader_atomic_float",
     "buffer B { float f; }; void main() { atomicAdd(f, 1.0); }",
     "if(vulkanMemoryModelDeviceScope) shaderBufferFloat32AtomicAdd"),
    ("add_address.comp", "EXT_shader_atomic_float EXT_buffer_reference",
     "layout(buffer_reference) buffer R { float f; }; buffer B { R r; };
      void main() { atomicAdd(r.f, 1.0); }",
     "bufferDeviceAddress if(vulkanMemoryModelDeviceScope) shaderBufferFloat32AtomicAdd"),
    ("store_shared.comp", "EXT_shader_atomic_float KHR_memory_scope_semantics",
     "shared float f; void main() { atomicStore(f, 1.0, gl_ScopeWorkgroup, 0, 0); }",
     "shaderSharedFloat32Atomics"),
    ("min_shared.comp", "EXT_shader_atomic_float2",
     "shared float f; void main() { atomicMin(f, 1.0); }",
     "if(vulkanMemoryModelDeviceScope) shaderSharedFloat32AtomicMinMax"),
    ("exchange_image.comp", "EXT_shader_atomic_float",
     "layout(r32f) uniform image2D i; void main() { imageAtomicExchange(i, ivec2(0), 1.0); }",
     "if(vulkanMemoryModelDeviceScope) shaderImageFloat32Atomics"),
    ("exchange_double.comp", "EXT_shader_atomic_float",
     "buffer B { double d; }; void main() { atomicExchange(d, 1.0lf); }",
     "if(vulkanMemoryModelDeviceScope) shaderBufferFloat64Atomics shaderFloat64"),
    ("long_buffer.comp", "EXT_shader_atomic_int64 ARB_gpu_shader_int64",
     "buffer B { uint64_t n; }; void main() { atomicAdd(n, 1ul); }",
     "if(vulkanMemoryModelDeviceScope) shaderBufferInt64Atomics shaderInt64"),
    ("long_shared.comp", "EXT_shader_atomic_int64 ARB_gpu_shader_int64",
     "shared uint64_t n; void main() { atomicMax(n, 1ul); }",
     "if(vulkanMemoryModelDeviceScope) shaderInt64 shaderSharedInt64Atomics"),
    ("device_barrier.comp", "", "void main() { memoryBarrier(); }",
     "if(vulkanMemoryModelDeviceScope)"),
    ("workgroup_barrier.comp", "", "void main() { barrier(); }", ""),
    ("subgroup_clock.comp", "ARB_shader_clock",
     "buffer B { uvec2 t; }; void main() { t = clock2x32ARB(); }", "shaderSubgroupClock"),
    ("device_clock.comp", "EXT_shader_realtime_clock",
     "buffer B { uvec2 t; }; void main() { t = clockRealtime2x32EXT(); }", "shaderDeviceClock"),
    ("fixed_broadcast.comp", "KHR_shader_subgroup_ballot",
     "layout(constant_id = 0) const uint ID = 1; buffer B { uint n; };
      void main() { n = subgroupBroadcast(n, ID) + subgroupBroadcast(n, 2); }",
     "subgroups(Compute)"),
    ("quad_broadcast.frag", "KHR_shader_subgroup_quad",
     "flat in uint n; out uint m; void main() { m = subgroupQuadBroadcast(n, n); }",
     "subgroupBroadcastDynamicId subgroups(Fragment)"),
    ("subgroup_size.vert", "KHR_shader_subgroup_basic",
     "void main() { gl_Position = vec4(gl_SubgroupSize); }", ""),
    ("equal_longs.comp",
     "KHR_shader_subgroup_vote EXT_shader_subgroup_extended_types_int64 ARB_gpu_shader_int64",
     "buffer B { uint64_t n; bool b; }; void main() { b = subgroupAllEqual(n); }",
     "shaderInt64 shaderSubgroupExtendedTypes subgroups(Compute)"),
    ("add_longs.comp",
     "KHR_shader_subgroup_arithmetic EXT_shader_subgroup_extended_types_int64 ARB_gpu_shader_int64",
     "buffer B { uint64_t n; }; void main() { n = subgroupAdd(n); }",
     "shaderInt64 shaderSubgroupExtendedTypes subgroups(Compute)"),
    ("rotate.comp", "KHR_shader_subgroup_rotate",
     "buffer B { uint n; }; void main() { n = subgroupRotate(n, 1); }",
     "shaderSubgroupRotate subgroups(Compute)"),
    ("rotate_clusters.comp", "KHR_shader_subgroup_rotate",
     "buffer B { uint n; }; void main() { n = subgroupClusteredRotate(n, 1, 2); }",
     "shaderSubgroupRotate shaderSubgroupRotateClustered subgroups(Compute)"),
    ("gather_offset.frag", "",
     "uniform sampler2D s; flat in ivec2 o; out vec4 c;
      void main() { c = textureGatherOffset(s, vec2(0), o) + textureOffset(s, c.xy, ivec2(1)); }",
     "shaderImageGatherExtended"),
    ("no_format.comp", "",
     "writeonly uniform image2D i; buffer B { ivec2 s; }; void main() { s = imageSize(i); }",
     "any(shaderStorageImageWriteWithoutFormat)"),
    ("subpass.frag", "",
     "layout(input_attachment_index = 0) uniform subpassInput i; out vec4 c;
      void main() { c = subpassLoad(i); }", ""),
    ("halves_by_address.comp", "EXT_shader_explicit_arithmetic_types EXT_buffer_reference",
     "layout(buffer_reference) buffer R { uint16_t n; }; uniform U { R r; };
      void main() { r.n += 1us; }",
     "bufferDeviceAddress shaderInt16 storageBuffer16BitAccess"),
    ("shared_bytes.comp", "EXT_shader_explicit_arithmetic_types",
     "shared uint8_t n; void main() { n++; }", "shaderInt8"),
    ("streams.geom", "",
     "layout(points) in; layout(points, max_vertices = 2) out; layout(stream = 1) out float f;
      void main() { EmitStreamVertex(0); f = 1.0; EmitStreamVertex(1); }",
     "geometryShader geometryStreams"),
    ("points.mesh", "EXT_mesh_shader",
     "layout(points, max_vertices = 1, max_primitives = 1) out;
      void main() { SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(0); }",
     "maintenance5 meshShader"),
    ("sized_points.mesh", "EXT_mesh_shader",
     "layout(points, max_vertices = 1, max_primitives = 1) out;
      void main() { SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_PointSize = 1.0; }",
     "meshShader"),
    ("isolines.tese", "", "layout(isolines, point_mode) in; void main() {}",
     "if(tessellationIsolines) if(tessellationPointMode) tessellationShader"),
    ("interpolate.frag", "", "in vec4 v; out vec4 c; void main() { c = interpolateAtCentroid(v); }",
     "if(shaderSampleRateInterpolationFunctions) sampleRateShading"),
    ("replicated.comp", "", "#pragma use_replicated_composites
      buffer B { vec4 v; }; void main() { v = vec4(v.x); }",
     "shaderReplicatedComposites"),
];

/// A file, a requirement of it, and the rule that the layer names if that is left out.
const CHECKED_BY_THE_LAYER: &[(&str, &str, &str)] = &[
    ("add_buffer.comp", "shaderBufferFloat32AtomicAdd", "06284"),
    ("store_shared.comp", "shaderSharedFloat32Atomics", "06285"),
    ("exchange_image.comp", "shaderImageFloat32Atomics", "06286"),
    ("long_shared.comp", "shaderSharedInt64Atomics", "06279"),
    ("subgroup_clock.comp", "shaderSubgroupClock", "06267"),
    ("device_clock.comp", "shaderDeviceClock", "06268"),
    ("add_longs.comp", "shaderSubgroupExtendedTypes", "06275"),
    ("rotate_clusters.comp", "shaderSubgroupRotateClustered", "09566"),
    // ash 0.38 has no structure for this one.
    ("replicated.comp", "shaderReplicatedComposites", "08740"),
];

fn shaders() -> Vec<Shader> {
    let project = Project::empty();
    project.set_manifest("rules", "[package.metadata.shaders]\nauto-bind = true");
    project.write("src/lib.rs", "");
    for (file, extensions, text, _) in CASES {
        let require = |name| format!("#extension GL_{name} : require\n");
        let extensions = String::from_iter(extensions.split_whitespace().map(require));
        project.write(format!("shaders/{file}"), format!("#version 460\n{extensions}{text}\n"));
    }
    build(&project, CASES.iter().map(|case| case.0))
}

#[test]
fn each_needs_just_what_its_code_calls_for() {
    let found = shaders().into_iter().map(names).zip(CASES);
    let wrong = found.filter(|(names, case)| names != case.3).map(|(names, case)| (case.0, names));
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_layer_takes_each_with_its_requirements_and_not_with_fewer() {
    let gpu = Gpu::with_validation(&[]).unwrap();
    let mut supported = shaders();
    supported.retain(|&shader| match features(&gpu, &shader.requirements()) {
        Ok(features) => {
            create_modules(&gpu, features, &[shader]);
            true
        }
        Err(error) => {
            println!("{}: {error}", shader.name());
            false
        }
    });
    gpu.finish().unwrap();
    assert!(supported.len() > CASES.len() / 2);

    for (file, need, rule) in CHECKED_BY_THE_LAYER {
        let Some(&shader) = supported.iter().find(|shader| shader.name() == *file) else {
            continue;
        };
        let complaint = complaint(&without(shader.requirements(), need), &[shader]);
        assert!(complaint.as_ref().is_some_and(|it| it.contains(rule)), "{file}: {complaint:?}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn vulkan_1_4_takes_the_place_of_its_extensions() {
    let rotate = shaders().into_iter().find(|shader| shader.name() == "rotate.comp").unwrap();
    let version = vk::make_api_version(0, 1, 4, 0);
    let application = vk::ApplicationInfo::default().api_version(version);
    // SAFETY: this is the system's loader, and the instance outlives all that is made of it.
    unsafe {
        let entry = headless::ash::Entry::load().unwrap();
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None).unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];
        let features = DeviceFeatures::new(&instance, physical, version, rotate.requirements());
        let is_core = instance.get_physical_device_properties(physical).api_version >= version;
        assert_eq!(features.is_ok_and(|it| it.extensions().is_empty()), is_core);
        instance.destroy_instance(None);
    }
}
