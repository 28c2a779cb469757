//! Makes shaders of modules, and boils their requirements down to names.

use headless::Gpu;
use shader_runtime::__private::{Words, info, shader};
use shader_runtime::{Requirement, Shader, Stage};
use shader_tests::Project;

use crate::device;

/// A shader with no reflection, so that only its code counts.
pub fn from_words(name: &'static str, stage: Stage, words: Vec<u32>) -> Shader {
    static NO_WORDS: &Words = &Words::from_le(&[]);
    shader(NO_WORDS, Box::leak(Box::new(info(name, stage)))).__with_spirv(words.leak())
}

/// Builds the package, and gives the shader of each of `files`.
pub fn build(project: &Project, files: impl IntoIterator<Item = &'static str>) -> Vec<Shader> {
    project.shader(&["build", "--out", "gen"]).success();
    let load = |file: &'static str| {
        let stage = match file.rsplit('.').next().unwrap() {
            "vert" => Stage::Vertex,
            "tese" => Stage::TessellationEvaluation,
            "geom" => Stage::Geometry,
            "frag" => Stage::Fragment,
            "mesh" => Stage::Mesh,
            _ => Stage::Compute,
        };
        let bytes = std::fs::read(project.path(format!("gen/{file}.spv"))).unwrap();
        from_words(
            file,
            stage,
            bytes.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect(),
        )
    };
    files.into_iter().map(load).collect()
}

/// A short name, unless it is a version, an extension or the subgroup operations of a capability.
pub fn name(need: Requirement) -> Option<String> {
    Some(match need {
        Requirement::Version(..)
        | Requirement::Extension(_)
        | Requirement::SubgroupOperations(_) => {
            return None;
        }
        Requirement::Feature(feature) => feature.name().into(),
        Requirement::AnyOf(choices) => format!("any({})", name(choices[0])?),
        Requirement::Conditional { then, .. } => format!("if({})", name(*then)?),
        Requirement::SubgroupStage(stage) => format!("subgroups({stage:?})"),
        Requirement::ExtensionStage(extension, stage) => format!("{}({stage:?})", extension.name()),
        other => other.to_string(),
    })
}

/// The [`name`] of each requirement, sorted, with spaces between them.
pub fn names(shader: Shader) -> String {
    let mut names = Vec::from_iter(shader.requirements().into_iter().filter_map(name));
    names.sort();
    names.join(" ")
}

/// What the validation layer says of `shaders` on a device with only `needs`.
pub fn complaint(needs: &[Requirement], shaders: &[Shader]) -> Option<String> {
    let gpu = Gpu::with_validation(&[]).unwrap();
    device::create_modules(&gpu, device::features(&gpu, needs).unwrap(), shaders);
    gpu.finish().err().map(|error| error.to_string())
}

pub fn without(mut needs: Vec<Requirement>, left_out: &str) -> Vec<Requirement> {
    let count = needs.len();
    needs.retain(|&need| name(need).as_deref() != Some(left_out));
    assert!(needs.len() < count, "{left_out} is not among {needs:?}");
    needs
}
