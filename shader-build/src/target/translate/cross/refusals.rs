//! What cannot be translated into each language.
//!
//! SPIRV-Cross refuses little: it writes what the language lacks as if it were there, or reads it from
//! a buffer that nobody binds. So only what is listed here gets as far as it.

use std::fmt::Display;

use shader_worker::Crossed;
use spirv_enums::BuiltIn;

use crate::model::{
    Capability, DescriptorKind as Kind, Diagnostic, Dimension, Emit, EntryPoint, Image, Reflection,
    Resource, Stage,
};
use crate::spirv::editor::{Editor, OwnedInstruction};
use crate::spirv::{Decoration, Op, StorageClass};
use crate::support::text::shorten;

/// SPIR-V's capabilities, by name. Those of GLSL may still fail glslang's check of the text.
const EVERYWHERE: &str = "Matrix Shader ImageQuery InputAttachment Sampled1D SampledBuffer ClipDistance \
    Geometry SampledImageArrayDynamicIndexing UniformBufferArrayDynamicIndexing VulkanMemoryModel \
    DemoteToHelperInvocation";
const IN_GLSL: &str = "SampledRect";
const IN_MSL_AND_HLSL: &str = "Image1D ImageBuffer SampledCubeArray ImageCubeArray ImageMSArray \
    DerivativeControl SampleRateShading ImageGatherExtended MinLod StorageImageExtendedFormats \
    StorageImageReadWithoutFormat StorageImageWriteWithoutFormat StorageBufferArrayDynamicIndexing \
    StorageImageArrayDynamicIndexing ShaderNonUniform RuntimeDescriptorArray \
    SampledImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexing \
    UniformBufferArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing Float16 Int16 Int64 \
    StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 \
    GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot \
    GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformQuad \
    ShaderLayer ShaderViewportIndex ShaderViewportIndexLayerEXT \
    MultiViewport FragmentBarycentricKHR StencilExportEXT VulkanMemoryModelDeviceScope";
const IN_MSL: &str = "Int8 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8 \
    PhysicalStorageBufferAddresses DrawParameters";
const IN_HLSL: &str = "Float64 CullDistance MultiView";

/// A word by which GLSL usually asks for a capability, to find the line by.
const SPELLINGS: [(&str, &str); 17] = [
    ("CullDistance", "gl_CullDistance"),
    ("DrawParameters", "gl_BaseInstance"),
    ("Float16", "float16_t"),
    ("Float64", "double"),
    ("FragmentBarycentricKHR", "gl_BaryCoordEXT"),
    ("FragmentShadingRateKHR", "gl_ShadingRateEXT"),
    ("GroupNonUniform", "GL_KHR_shader_subgroup_basic"),
    ("Int16", "int16_t"),
    ("Int64", "int64_t"),
    ("Int8", "int8_t"),
    ("InterpolationFunction", "interpolateAtOffset"),
    ("MultiView", "gl_ViewIndex"),
    ("PhysicalStorageBufferAddresses", "buffer_reference"),
    ("RayQueryKHR", "rayQueryEXT"),
    ("SampledCubeArray", "samplerCubeArray"),
    ("ShaderNonUniform", "nonuniformEXT"),
    ("SparseResidency", "GL_ARB_sparse_texture2"),
];

pub fn refusal(language: Emit, what: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot translate {what} into {}", language.name()))
        .with_help("do without it, or give this file a rule whose `emit` leaves that language out")
}

pub fn of_opcode(opcode: u32) -> Diagnostic {
    Diagnostic::error(format!("cannot translate the instruction {opcode}, which is too new"))
        .with_help("give this file a rule with `emit = []`")
}

/// The first thing that the language lacks. `reflection` has one entry point.
pub fn of_interface(reflection: &Reflection, language: Emit) -> Result<(), Diagnostic> {
    let entry = &reflection.entry_points[0];
    let is_glsl = language.is_glsl();
    let refuse = |(what, subject): (String, &str)| refusal(language, what).about(subject);
    match entry.stage {
        Stage::Vertex | Stage::Fragment => {}
        Stage::Compute if !is_glsl => {}
        stage => {
            let what = format!("{} shaders", stage.name().replace('_', " "));
            let help = "give this file a rule whose `emit` leaves that language out";
            return Err(refusal(language, what).with_help(help));
        }
    }
    let loose = reflection.loose_uniforms.first();
    let loose =
        loose.map(|it| (format!("the uniform `{}`, which is in no block,", it.name), &*it.name));
    let lacking = (reflection.resources.iter().find_map(|it| of_resource(it, language)))
        .or(loose)
        .or_else(|| of_aliases(reflection, language))
        .or_else(|| reflection.capabilities.iter().find_map(|it| of_capability(it, language)))
        .or_else(|| of_variables(entry));
    lacking.map(refuse).map_or(Ok(()), Err)
}

/// What is lacking, and the word to find it by.
type Lacking<'a> = Option<(String, &'a str)>;

fn of_resource(resource: &Resource, language: Emit) -> Lacking<'_> {
    let Resource { name, kind, .. } = resource;
    let is_glsl = language.is_glsl();
    let has_kind = match kind {
        Kind::UniformBuffer | Kind::Sampler | Kind::CombinedImageSampler | Kind::SampledImage => {
            true
        }
        Kind::InputAttachment => true,
        Kind::UniformTexelBuffer => language != Emit::Glsl300Es,
        Kind::StorageBuffer | Kind::StorageImage | Kind::StorageTexelBuffer => !is_glsl,
        _ => false,
    };
    let is_1d = resource.image.is_some_and(|image| image.dimension == Dimension::D1);
    let what = match () {
        // A shared header may declare anything, and GLSL has no slots to keep in order.
        () if is_glsl && resource.used_by.is_empty() => return None,
        () if !has_kind => format!("the {kind} `{name}`"),
        () if is_1d && language == Emit::Glsl300Es => format!("the 1D texture `{name}`"),
        () if resource.count.value().is_none() && language != Emit::Hlsl => {
            format!("`{name}`, an array without a length,")
        }
        () => return None,
    };
    Some((what, name))
}

/// No slot takes two variables that are both used. SPIRV-Cross makes one of MSL's buffers, and
/// `tidy` of textures that differ only in being compared.
fn of_aliases(reflection: &Reflection, language: Emit) -> Lacking<'_> {
    let needs_own_slot = |it: &&Resource| match language {
        _ if it.kind == Kind::Sampler || it.used_by.is_empty() => false,
        Emit::Msl => it.image.is_some(),
        _ => language == Emit::Hlsl,
    };
    let as_texture = |it: &Resource| {
        let is_one = it.kind == Kind::SampledImage && it.count.value() == Some(1);
        it.image.filter(|_| is_one).map(|image| Image { depth: false, ..image })
    };
    reflection.bindings().iter().find_map(|binding| {
        let resources = binding.resources.iter().map(|index| &reflection.resources[*index]);
        let mut used = resources.filter(needs_own_slot);
        let first = used.next()?;
        let second =
            used.find(|it| as_texture(it).is_none() || as_texture(it) != as_texture(first))?;
        let (first, second) = (&first.name, &second.name);
        Some((format!("`{first}` and `{second}`, which share a binding,"), &**second))
    })
}

fn of_capability(capability: &Capability, language: Emit) -> Lacking<'static> {
    let lists = match language {
        Emit::Msl => [EVERYWHERE, IN_MSL_AND_HLSL, IN_MSL],
        Emit::Hlsl => [EVERYWHERE, IN_MSL_AND_HLSL, IN_HLSL],
        _ => [EVERYWHERE, IN_GLSL, ""],
    };
    let name = capability.to_string();
    if lists.iter().flat_map(|list| list.split(' ')).any(|it| it == name) {
        return None;
    }
    let word = SPELLINGS.iter().find(|it| it.0 == name).map_or("", |it| it.1);
    Some((format!("what needs SPIR-V's capability {name}"), word))
}

fn of_variables(entry: &EntryPoint) -> Lacking<'_> {
    let inputs = entry.inputs.iter().map(|it| (it, entry.stage == Stage::Fragment));
    let outputs = entry.outputs.iter().map(|it| (it, entry.stage == Stage::Vertex));
    inputs.chain(outputs).find_map(|(variable, is_between_stages)| {
        let why = match () {
            () if variable.arrayed => "is read for each vertex",
            () if variable.scalar.size() != 4 => "is not of a 32-bit type",
            () if variable.component != 0 && !is_between_stages => "has a `component`",
            () => return None,
        };
        Some((format!("`{}`, which {why},", variable.name), &*variable.name))
    })
}

/// Refuses GLSL that needs an extension, or that glslang does not take in its version.
pub fn of_glsl(crossed: &Crossed, objections: &str, language: Emit) -> Result<(), Diagnostic> {
    let objection = objections.lines().find(|line| line.starts_with("ERROR: "));
    // As in `ERROR: 0:12: 'bitCount' : no matching overloaded function found`.
    let word = objection.and_then(|line| line.split('\'').nth(1)).unwrap_or_default();
    let word = word.trim_end_matches("(...)");
    let mut error = match (word, crossed.extensions.first()) {
        ("", None) if objections.is_empty() => return Ok(()),
        ("", None) => refusal(language, "this shader"),
        ("", Some(extension)) => refusal(language, format!("what needs {extension}")),
        _ => refusal(language, format!("`{word}`")).about(word),
    };
    if let Some(objection) = objection.filter(|_| crossed.extensions.is_empty()) {
        let cause = objection.splitn(3, ": ").last().unwrap_or(objection);
        error =
            error.with_note(format!("glslang says of the translation: {}", shorten(cause.trim())));
    }
    for extension in crossed.extensions.iter().filter(|_| !word.is_empty()) {
        error = error.with_note(format!("the translation would need {extension}"));
    }
    Err(error)
}

/// SPIRV-Cross does not name these, and may give `gl_PointCoord` a fixed value without a word.
pub fn of_built_ins(module: &Editor, language: Emit) -> Result<(), Diagnostic> {
    const NOT_IN_HLSL: [(BuiltIn, &str); 4] = [
        (BuiltIn::NumWorkgroups, "gl_NumWorkGroups"),
        (BuiltIn::PointCoord, "gl_PointCoord"),
        (BuiltIn::PointSize, "gl_PointSize"),
        (BuiltIn::SamplePosition, "gl_SamplePosition"),
    ];
    let built_in = |it: &OwnedInstruction| {
        let pointer = match it.op {
            Op::Store => it.operands[0],
            _ if it.op == Op::Load || it.is_access_chain() => it.operands[2],
            _ => return None,
        };
        let variable = module
            .variable(pointer)
            .filter(|it| matches!(it.class, StorageClass::Input | StorageClass::Output))?;
        let member = it.operands.get(3).filter(|_| it.is_access_chain());
        module.value(variable.id, None, Decoration::BuiltIn).or_else(|| {
            module.value(variable.ty, Some(module.constant(*member?)?), Decoration::BuiltIn)
        })
    };
    let code = module.functions.iter().flatten().filter(|_| language == Emit::Hlsl);
    let mut used = code.filter_map(built_in);
    match used.find_map(|number| NOT_IN_HLSL.iter().find(|it| it.0 as u32 == number)) {
        Some((_, name)) => Err(refusal(language, format!("`{name}`")).about(*name)),
        None => Ok(()),
    }
}

/// The error for SPIRV-Cross's own refusal.
pub fn of_translator(cause: &str, language: Emit) -> Diagnostic {
    refusal(language, "this shader").with_note(format!("SPIRV-Cross says: {}", shorten(cause)))
}
