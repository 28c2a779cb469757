//! What each consumer of shaders needs: checks, rewrites and translations of the compiler's SPIR-V.

mod contract;
#[cfg(feature = "wgsl")]
mod from_wgsl;
#[cfg(any(feature = "wgpu", feature = "emit"))]
mod layouts;
pub(crate) mod spirv_tools;
pub(crate) mod translate;
#[cfg(any(feature = "wgpu", feature = "emit"))]
mod varyings;
#[cfg(feature = "wgpu")]
mod wgpu;

use crate::model::{Diagnostic, Optimize, Target};
use crate::settings::CompileOptions;
use crate::spirv::link::{LinkedPipeline, StageModule};
use contract::Consumer;
pub(crate) use contract::LinkedStage;

/// A Vulkan or OpenGL driver.
struct Native;

impl Consumer for Native {}

pub(crate) fn of_job(options: &CompileOptions) -> &'static dyn Consumer {
    match (options.language, options.target) {
        #[cfg(feature = "wgsl")]
        (crate::Language::Wgsl, Target::Wgpu) => &from_wgsl::WgpuFromWgsl,
        #[cfg(feature = "wgsl")]
        (crate::Language::Wgsl, _) => &from_wgsl::VulkanFromWgsl,
        (_, target) => of(target),
    }
}

fn of(target: Target) -> &'static dyn Consumer {
    match target {
        Target::Vulkan1_0
        | Target::Vulkan1_1
        | Target::Vulkan1_2
        | Target::Vulkan1_3
        | Target::Vulkan1_4
        | Target::OpenGl4_5 => &Native,
        #[cfg(feature = "wgpu")]
        Target::Wgpu => &wgpu::Wgpu,
        // Only vendored results get this far, and they were checked when they were made.
        #[cfg(not(feature = "wgpu"))]
        Target::Wgpu => &Native,
    }
}

/// What the settings need that this build of the crate lacks, and the Cargo feature that adds it.
pub(crate) fn missing_feature(
    options: &CompileOptions,
    is_shared: bool,
) -> Option<(&'static str, &'static str)> {
    let lacks_tools = !is_shared && cfg!(not(any(feature = "optimize", feature = "hlsl")));
    let needs = [
        (options.optimize != Optimize::None && lacks_tools, ("`optimize`", "optimize")),
        (options.validate && lacks_tools, ("`validate`", "optimize")),
        (
            options.target == Target::Wgpu && cfg!(not(feature = "wgpu")),
            ("`target = \"wgpu\"`", "wgpu"),
        ),
    ];
    needs.into_iter().find_map(|(is_missing, missing)| is_missing.then_some(missing))
}

/// The errors of the target that two neighbouring stages share.
pub(crate) fn check_varyings(producer: &StageModule, consumer: &StageModule) -> Vec<Diagnostic> {
    let target = if producer.target == consumer.target { of(producer.target) } else { &Native };
    target.check_varyings(producer, consumer)
}

/// The errors and warnings about the layouts of linked modules, alone and in their pipelines.
#[cfg_attr(not(feature = "wgpu"), expect(unused_variables))]
pub(crate) fn check_layouts(
    stages: Vec<LinkedStage>,
    pipelines: &[LinkedPipeline],
) -> Vec<Diagnostic> {
    #[cfg(feature = "wgpu")]
    return wgpu::check_groups(stages, pipelines);
    #[cfg(not(feature = "wgpu"))]
    Vec::new()
}
