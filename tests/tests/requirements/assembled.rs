//! The rules that the bundled compiler does not reach, on fragments of modules.

use shader_runtime::{Shader, Stage};
use spirv::{Capability, Decoration, ExecutionMode as Mode, Op, StorageClass as Class};

use crate::support::{from_words, names};

type Instruction<'a> = (Op, &'a [u32]);

// The ids that every module has. A test's own begin at 20.
const MAIN: u32 = 1;
const UINT: u32 = 2;
const ULONG: u32 = 3;
const USHORT: u32 = 4;
const HALF: u32 = 5;
const FLOAT: u32 = 6;
const ZERO: u32 = 7;
const ONE: u32 = 8;
const TWO: u32 = 9;
const SEVEN: u32 = 10;

fn module(stage: Stage, instructions: &[Instruction]) -> Shader {
    let common: &[Instruction] = &[
        (Op::TypeInt, &[UINT, 32, 0]),
        (Op::TypeInt, &[ULONG, 64, 0]),
        (Op::TypeInt, &[USHORT, 16, 0]),
        (Op::TypeFloat, &[HALF, 16]),
        (Op::TypeFloat, &[FLOAT, 32]),
        (Op::Constant, &[UINT, ZERO, 0]),
        (Op::Constant, &[UINT, ONE, 1]),
        (Op::Constant, &[UINT, TWO, 2]),
        (Op::Constant, &[UINT, SEVEN, 7]),
    ];
    let mut words = vec![spirv::MAGIC_NUMBER, 0x1_0000, 0, 100, 0];
    for (op, operands) in common.iter().chain(instructions) {
        words.push((operands.len() as u32 + 1) << 16 | *op as u32);
        words.extend(*operands);
    }
    from_words("assembled", stage, words)
}

fn compute(instructions: &[Instruction]) -> String {
    names(module(Stage::Compute, instructions))
}

fn text(text: &str) -> Vec<u32> {
    let bytes = [text.as_bytes(), &[0; 4]].concat();
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

/// A variable with the id 30, of the type 20 that `declarations` give.
fn variable(class: Class, declarations: &[Instruction]) -> String {
    let (pointer, variable) = ([29, class as u32, 20], [29, 30, class as u32]);
    compute(&[declarations, &[(Op::TypePointer, &pointer), (Op::Variable, &variable)]].concat())
}

#[test]
fn what_is_unknown_is_reported() {
    let found = compute(&[(Op::Capability, &[9999]), (Op::Extension, &text("SPV_NEW"))]);
    assert_eq!(found, "unknown SPIR-V capability 9999 unknown SPIR-V extension SPV_NEW");
}

#[test]
fn the_extension_tells_which_vendor_is_meant() {
    let first = |capability: Capability, extension| {
        let declared: &[Instruction] =
            &[(Op::Capability, &[capability as u32]), (Op::Extension, &text(extension))];
        module(Stage::Fragment, declared).requirements()[0].to_string()
    };
    for vendor in ["NV", "KHR"] {
        let extension = format!("SPV_{vendor}_fragment_shader_barycentric");
        let expected =
            format!("fragmentShaderBarycentric (VK_{vendor}_fragment_shader_barycentric)");
        assert_eq!(first(Capability::FragmentBarycentricKHR, &*extension.leak()), expected);
    }
    // Vulkan forbids turning on both extensions, so this must be no choice.
    let addresses = first(Capability::PhysicalStorageBufferAddresses, "SPV_KHR_multiview");
    assert_eq!(addresses, "bufferDeviceAddress (VK_KHR_buffer_device_address or Vulkan 1.2)");
}

#[test]
fn a_choice_stays_until_the_code_settles_it() {
    let declared: Instruction = (Op::Capability, &[Capability::FMAKHR as u32]);
    assert_eq!(compute(&[declared]), "any(shaderFmaFloat16)");
    assert_eq!(compute(&[declared, (Op::FmaKHR, &[FLOAT, 20, 21, 22, 23])]), "shaderFmaFloat32");
}

#[test]
fn the_memory_model_makes_the_device_scope_certain() {
    let model: Instruction = (Op::Capability, &[Capability::VulkanMemoryModel as u32]);
    let found = compute(&[model, (Op::ControlBarrier, &[TWO, ONE, ZERO])]);
    assert_eq!(found, "vulkanMemoryModel vulkanMemoryModelDeviceScope");
}

#[test]
fn float_modes_that_differ_need_independence() {
    let modes = |other: Mode, width| {
        compute(&[
            (Op::ExecutionMode, &[MAIN, Mode::RoundingModeRTE as u32, 16]),
            (Op::ExecutionMode, &[MAIN, other as u32, width]),
        ])
    };
    let same = "shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat64";
    assert_eq!(modes(Mode::RoundingModeRTE, 64), same);
    assert!(modes(Mode::RoundingModeRTZ, 64).starts_with("roundingModeIndependence == ALL"));
    assert!(modes(Mode::RoundingModeRTZ, 32).starts_with("any(roundingModeIndependence == 32_BIT"));
}

#[test]
fn fast_math_that_keeps_special_values_needs_them_preserved() {
    let default = |flags| {
        compute(&[(Op::ExecutionModeId, &[MAIN, Mode::FPFastMathDefault as u32, HALF, flags])])
    };
    assert_eq!([default(ONE), default(SEVEN)], ["shaderSignedZeroInfNanPreserveFloat16", ""]);
    let conversion = compute(&[
        (Op::Decorate, &[21, Decoration::FPFastMathMode as u32, 3]),
        (Op::Undef, &[FLOAT, 20]),
        (Op::ConvertFToU, &[UINT, 21, 20]),
    ]);
    assert_eq!(conversion, "shaderSignedZeroInfNanPreserveFloat32");
}

#[test]
fn maintenance_features_lift_rules_of_single_instructions() {
    let count = |of| compute(&[(Op::Undef, &[of, 20]), (Op::BitCount, &[UINT, 21, 20])]);
    assert_eq!([count(ULONG), count(UINT)], ["maintenance9", ""]);
    let offset = |op| compute(&[(op, &[FLOAT, 20, 21, 22, 0x10, 23])]);
    assert_eq!([offset(Op::ImageFetch), offset(Op::ImageGather)], ["maintenance8", ""]);
}

#[test]
fn variables_need_features_that_no_capability_declared() {
    let shorts: Instruction = (Op::TypeStruct, &[20, UINT, USHORT]);
    assert_eq!(variable(Class::PushConstant, &[shorts]), "storagePushConstant16");
    assert_eq!(variable(Class::Output, &[shorts]), "storageInputOutput16");
    assert_eq!(variable(Class::Workgroup, &[shorts]), "");
    let old_buffer: Instruction = (Op::Decorate, &[20, Decoration::BufferBlock as u32]);
    assert_eq!(variable(Class::Uniform, &[old_buffer, shorts]), "storageBuffer16BitAccess");

    let open: &[Instruction] = &[(Op::TypeRuntimeArray, &[21, UINT]), (Op::TypeStruct, &[20, 21])];
    assert_eq!(variable(Class::Uniform, open), "shaderUniformBufferUnsizedArray");
    assert_eq!(variable(Class::Uniform, &[&[old_buffer], open].concat()), "");

    let subpass: Instruction = (Op::TypeImage, &[20, FLOAT, 6, 0, 0, 0, 2, 0]);
    assert_eq!(variable(Class::UniformConstant, &[subpass]), "dynamicRenderingLocalRead");
    assert_eq!(variable(Class::Function, &[subpass]), "");
}

#[test]
fn some_needs_depend_on_the_stage() {
    let needs = |stage, instructions: &[Instruction]| names(module(stage, instructions));
    let quads: Instruction = (Op::ExecutionMode, &[MAIN, Mode::DerivativeGroupQuadsKHR as u32]);
    assert_eq!(needs(Stage::Task, &[quads]), "meshAndTaskShaderDerivatives taskShader");
    assert_eq!(compute(&[quads]), "");

    let matrix: Instruction = (Op::TypeCooperativeMatrixKHR, &[20, HALF, TWO, ONE, ONE, ZERO]);
    assert_eq!(compute(&[matrix]), "cooperativeMatrixWorkgroupScope");
    assert!(needs(Stage::Fragment, &[matrix]).starts_with("VK_KHR_cooperative_matrix(Fragment)"));

    let streams: &[Instruction] =
        &[(Op::EmitStreamVertex, &[ZERO]), (Op::EmitStreamVertex, &[ONE])];
    assert_eq!(needs(Stage::Geometry, streams), "transformFeedbackStreamsLinesTriangles");
    assert_eq!(needs(Stage::Geometry, &streams[1..]), "");

    let tiles: &[Instruction] = &[
        (Op::Capability, &[Capability::TileShadingQCOM as u32]),
        (Op::TypeImage, &[20, UINT, 1, 0, 0, 0, 2, 33]),
        (Op::TypePointer, &[21, Class::TileAttachmentQCOM as u32, 20]),
        (Op::Variable, &[21, 22, Class::TileAttachmentQCOM as u32]),
        (Op::ImageTexelPointer, &[23, 24, 22, ZERO, ZERO]),
        (Op::Load, &[20, 25, 22]),
        (Op::ImageBoxFilterQCOM, &[FLOAT, 26, 25, ZERO, ZERO]),
    ];
    let all =
        "tileShading tileShadingAtomicOps tileShadingFragmentStage tileShadingImageProcessing";
    assert_eq!(needs(Stage::Fragment, tiles), all);
    assert_eq!(compute(&tiles[..4]), "tileShading");
}

#[test]
fn training_needs_accumulation_of_its_width() {
    let found = compute(&[
        (Op::TypeVectorIdEXT, &[20, HALF, TWO]),
        (Op::Undef, &[20, 21]),
        (Op::CooperativeVectorReduceSumAccumulateNV, &[22, ZERO, 21]),
        (Op::CooperativeVectorOuterProductAccumulateNV, &[22, ZERO, 21, 21, ZERO, ONE]),
    ]);
    let widths = [16, 32].map(|width| format!("cooperativeVectorTrainingFloat{width}Accumulation"));
    assert_eq!(found, widths.join(" "));
}

#[test]
fn another_entry_points_subgroup_operations_do_not_count() {
    let calling = |callee| {
        names(module(
            Stage::Vertex,
            &[
                (Op::EntryPoint, &[&[0, MAIN], &text("main")[..]].concat()),
                (Op::EntryPoint, &[&[4, 20], &text("fragment")[..]].concat()),
                (Op::Function, &[UINT, 20, 0, 0]),
                (Op::FunctionCall, &[UINT, 30, 21]),
                (Op::Function, &[UINT, 21, 0, 0]),
                (Op::GroupNonUniformQuadSwap, &[UINT, 31, ZERO, ONE, ZERO]),
                (Op::Function, &[UINT, 22, 0, 0]),
                (Op::Function, &[UINT, MAIN, 0, 0]),
                (Op::FunctionCall, &[UINT, 32, callee]),
            ],
        ))
    };
    assert_eq!([calling(21), calling(22)], ["quadOperationsInAllStages subgroups(Vertex)", ""]);
}
