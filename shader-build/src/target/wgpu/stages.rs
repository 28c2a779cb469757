//! The stages that wgpu has, and its rules between them, which are stricter than Vulkan's.

use std::collections::BTreeMap;

use super::refusals::{OTHER_TARGET, STAGES, refusal};
use crate::model::{Diagnostic, Stage};
use crate::spirv::editor::Editor;
use crate::spirv::link::StageModule;
use crate::spirv::{self, Decoration, Op, StorageClass};

/// Comes before compiling: glslang refuses some stages with an error about SPIR-V versions.
pub fn check_stage(stage: Stage) -> Result<(), Diagnostic> {
    let stages = match stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => return Ok(()),
        Stage::Geometry => "geometry shaders",
        Stage::TessellationControl | Stage::TessellationEvaluation => "tessellation shaders",
        Stage::Task | Stage::Mesh => "task and mesh shaders in SPIR-V",
        _ => "ray-tracing shaders in SPIR-V",
    };
    Err(refusal(stages, OTHER_TARGET).with_note(STAGES))
}

/// An error for each input, used or not, that `producer` does not declare in the very same way.
pub fn check_varyings(producer: &StageModule, consumer: &StageModule) -> Vec<Diagnostic> {
    let outputs = declared(producer, StorageClass::Output).unwrap_or_default();
    let inputs = declared(consumer, StorageClass::Input).unwrap_or_default();
    let (from, to) = (producer.listed_name(), consumer.listed_name());
    let mut errors = Vec::new();
    for input in &consumer.reflection.entry_points[0].inputs {
        let mut locations = input.slots().map(|(location, _)| location);
        let differs = |at: &u32| inputs.contains_key(at) && inputs.get(at) != outputs.get(at);
        let Some(location) = locations.find(differs) else { continue };
        let written = outputs.get(&location).map_or("nothing", String::as_str);
        let (name, read) = (&input.name, &inputs[&location]);
        let message =
            format!("at location {location}, {to} has {read} in `{name}` and {from} has {written}");
        let help =
            "wgpu needs the same type and interpolation in both stages, even for an unused input";
        errors.push(Diagnostic::error(message).with_help(help).about(name));
    }
    errors
}

/// What wgpu compares, in words, for each location of a module whose varyings were flattened.
fn declared(member: &StageModule, class: StorageClass) -> Option<BTreeMap<u32, String>> {
    const QUALIFIERS: [(Decoration, &str); 4] = [
        (Decoration::Flat, "flat "),
        (Decoration::NoPerspective, "noperspective "),
        (Decoration::Centroid, "centroid "),
        (Decoration::Sample, "sample "),
    ];
    let module = Editor::parse(&member.words, super::refusals::of_opcode).ok()?;
    let entries = module.preamble.iter().filter(|instruction| instruction.op == Op::EntryPoint);
    let mut entries = entries.map(|entry| spirv::string(&entry.operands[2..]));
    let wanted = &member.reflection.entry_points[0].name;
    let (_, interface) = entries.find(|(name, _)| name == wanted)?;
    let describe = |&id: &u32| {
        let variable = module.variable(id).filter(|variable| variable.class == class)?;
        let shape = match module.get(variable.ty) {
            (Op::TypeVector, operands) => format!("vector of {}", operands[2]),
            // A `pervertexEXT` input, which has rules of its own.
            (Op::TypeArray, _) => return None,
            _ => "scalar".into(),
        };
        let qualifiers = QUALIFIERS.iter().filter(|(it, _)| module.has(id, None, *it));
        let qualifiers: String = qualifiers.map(|(_, word)| *word).collect();
        Some((module.value(id, None, Decoration::Location)?, format!("a {qualifiers}{shape}")))
    };
    Some(interface.iter().filter_map(describe).collect())
}
