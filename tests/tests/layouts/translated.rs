//! The round trip through each translation: those of `emit`, and those that wgpu makes with naga.

use std::fs;

use shader_runtime::bytemuck::cast_slice;
use shader_tests::{Project, case};

use crate::blocks::{Program, Reach, Storage};
use crate::judges::{direct3d, metal, naga_writers, opengl, webgpu};
use crate::trial::Trial;
use crate::{glsl, package, wgsl};

/// Gives the words that each trial wrote, when the source beside it is run.
type Judge = fn(&[(&Trial, String)]) -> Vec<Vec<u32>>;
/// Gives the source to run, from the content of a file that was built.
type Translator = fn(&[u8]) -> String;

fn as_emitted(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// The target that the shader is built for, the ending of the file to read, and what runs it.
type Route = (&'static str, &'static str, Translator, Judge);

const COMPUTE_ROUTES: &[Route] = &[
    ("wgpu", "wgsl", as_emitted, webgpu::run),
    ("wgpu", "spv", naga_writers::msl, metal::run),
    ("wgpu", "spv", naga_writers::hlsl, direct3d::run),
    ("vulkan1.3", "wgsl", as_emitted, webgpu::run),
    ("vulkan1.3", "metal", as_emitted, metal::run),
    ("vulkan1.3", "hlsl", as_emitted, direct3d::run),
];

const FRAGMENT_ROUTES: &[Route] = &[
    ("wgpu", "wgsl", naga_writers::glsl_es, opengl::run),
    ("wgpu", "300es.glsl", as_emitted, opengl::run),
    ("vulkan1.3", "300es.glsl", as_emitted, opengl::run),
];

/// The trials' shaders are in the project's `shaders`.
fn assert_right_everywhere(reach: Reach, project: &Project, trials: &[Trial]) {
    let (routes, for_wgpu, for_vulkan) = match reach {
        Reach::Fragment => {
            (FRAGMENT_ROUTES, "--backend webgl2 --emit glsl300es", "--emit glsl300es")
        }
        _ => (
            COMPUTE_ROUTES,
            "--backend webgpu --backend metal --backend dx12",
            "--emit wgsl --emit msl --emit hlsl",
        ),
    };
    for (target, flags) in [("wgpu", for_wgpu), ("vulkan1.3", for_vulkan)] {
        let line = format!("build shaders --out {target} --target {target} {flags}");
        project.shader(&Vec::from_iter(line.split(' '))).success();
    }
    let mut wrong = Vec::new();
    for (number, (target, ending, translate, judge)) in routes.iter().enumerate() {
        // wgpu gets no SPIR-V of a source in WGSL.
        if *ending == "spv" && trials[0].file.ends_with(".wgsl") {
            continue;
        }
        let file = |trial: &Trial| {
            fs::read(project.path(format!("{target}/{}.{ending}", trial.file))).unwrap()
        };
        let sources: Vec<_> = trials.iter().map(|trial| (trial, translate(&file(trial)))).collect();
        let found = judge(&sources);
        assert_eq!(found.len(), trials.len());
        for (trial, found) in trials.iter().zip(found) {
            let place = format!("route {number}, {target}/{}.{ending}", trial.file);
            wrong.extend(trial.mismatches(&found).iter().map(|it| format!("{place}: {it}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn round_trip(name: &str, reach: Reach, adapt: fn(Program) -> Program) {
    for programs in package::batches(reach, 100) {
        let programs = Vec::from_iter(programs.into_iter().map(adapt));
        let project = package::new(name, &programs);
        assert_right_everywhere(reach, &project, &Trial::record(&project, &programs));
    }
}

#[test]
#[ignore = "needs Chromium, clang, slangc and a Vulkan driver"]
fn a_source_in_wgsl_is_read_right_in_a_browser_and_in_its_translations() {
    round_trip("translated-wgsl-layouts", Reach::Compute, wgsl::adapt);
}

#[test]
#[ignore = "needs Chromium, clang, slangc and a Vulkan driver"]
fn wgsl_msl_and_hlsl_read_and_write_every_field_where_rust_has_it() {
    round_trip("compute-layouts", Reach::Compute, |program| program);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn opengl_es_reads_every_field_as_rust_wrote_it() {
    round_trip("fragment-layouts", Reach::Fragment, |program| program);
}

#[test]
#[ignore = "needs Chromium, clang, slangc, a Vulkan driver and Mesa's EGL"]
fn a_uniform_array_of_floats_keeps_its_stride() {
    // The case's colour is put among the results, and its block gets the name that judges look for.
    let original = fs::read_to_string(case("uniform-array-stride").join("weights.frag")).unwrap();
    let body = (original.replace("#version 450", "").replace("main", "shade"))
        .replace("layout(location = 0) out", "")
        .replace("(binding = 0) uniform Blur", "(binding = 1) uniform B1")
        + "void main() { shade(); for (int i = 0; i < 4; i++) put(floatBitsToUint(color[i])); }";
    let weights = [1.0_f32, 2.0, 3.0, 4.0];
    let block = [weights.map(|weight| [weight, 0.0, 0.0, 0.0]).as_flattened(), &[0.0; 4]].concat();
    for reach in [Reach::Compute, Reach::Fragment] {
        let (project, file) = (Project::empty(), format!("weights.{}", reach.stage()));
        project.write(format!("shaders/{file}"), glsl::prelude(reach) + &body);
        let expected = weights.map(|weight| ("weights".into(), weight.to_bits())).into();
        let blocks = [(1, (Storage::Uniform, cast_slice(&block).to_vec()))];
        assert_right_everywhere(reach, &project, &[Trial::new(file, blocks, expected)]);
    }
}

#[test]
#[ignore = "needs Chromium, clang, slangc and a Vulkan driver"]
fn a_matrix_of_two_rows_is_written_in_a_local_struct() {
    let body = "layout(binding = 1) uniform B1 { int one; } b1;
        struct Frame { float kept; mat2 turn; mat3x2 steps[2]; };
        Frame global;
        void bend(inout Frame it) { it.turn[b1.one] = vec2(5, 6); }
        void main() {
            Frame frames[2];
            frames[1].kept = 9;
            frames[b1.one].turn = mat2(1, 2, 3, 4);
            frames[1].turn[0][b1.one] = 7;
            bend(frames[1]);
            global.steps[b1.one][2].y = 8;
            for (int i = 0; i < 4; i++) put(uint(frames[1].turn[i >> 1][i & 1]));
            put(uint(global.steps[1][2].y));
            put(uint(frames[1].kept));
        }";
    let project = Project::empty();
    project.write("shaders/members.comp", glsl::prelude(Reach::Compute) + body);
    let expected = [1, 7, 5, 6, 8, 9].map(|word| (word.to_string(), word)).into();
    let trial = Trial::new("members.comp".into(), [(1, (Storage::Uniform, vec![1]))], expected);
    assert_right_everywhere(Reach::Compute, &project, &[trial]);
}
