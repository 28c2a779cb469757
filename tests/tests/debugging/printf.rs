//! Runs what the manual says about printf: its shaders, its settings and its variables.

use std::env;
use std::ffi::c_void;
use std::path::Path;
use std::process::Command;

use headless::ash::{self, vk};
use headless::{Gpu, Result};
use shader_tests::vulkan::{Resource, dispatch};
use shader_tests::{Project, Run};

use crate::support::*;

const MANUAL: &str = include_str!("../../../docs/debugging.md");
/// Names the module for the process that runs it. The layers read their settings only at the start.
const MODULE: &str = "SHADER_TEST_PRINTF_MODULE";

/// The first block of code in that language under the heading.
fn snippet(language: &str) -> &'static str {
    let section = MANUAL.split_once("## printf").unwrap().1;
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

fn built(flags: &[&str]) -> Project {
    let project = project("", &[("a.comp", snippet("glsl")), ("b.comp.hlsl", snippet("hlsl"))]);
    project.set_manifest("printf", snippet("toml"));
    project.shader(&[&["build", "--validate", "--out", "gen"], flags].concat()).success();
    project
}

#[test]
fn a_release_build_has_none() {
    for (flags, prints) in [(&[][..], true), (&["--release"], false)] {
        let project = built(flags);
        for name in ["a.comp", "b.comp.hlsl"] {
            let bytes = std::fs::read(project.path(format!("gen/{name}.spv"))).unwrap();
            let text = String::from_utf8_lossy(&bytes);
            assert_eq!(text.contains("DebugPrintf"), prints, "{name}");
            assert_eq!(text.contains("SPV_KHR_non_semantic_info"), prints, "{name}");
        }
    }
}

/// Runs `module` in a process with these variables, and gives its standard output.
fn output_of<'a>(module: &Path, variables: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["printf::the_layers_print_the_text", "--exact", "--ignored", "--nocapture"]);
    Run::of(command.env(MODULE, module).envs(variables)).success().stdout
}

fn run_module(path: &Path) -> Result {
    let words = ash::util::read_spv(&mut std::fs::File::open(path)?)?;
    let gpu = Gpu::new(&[])?;
    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::INFO)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(print_info));
    // SAFETY: this is the loader that the instance came from, and the messenger goes before that.
    unsafe {
        let utils = ash::ext::debug_utils::Instance::new(&ash::Entry::load()?, gpu.instance());
        let messenger = utils.create_debug_utils_messenger(&info, None)?;
        gpu.defer(move |_| utils.destroy_debug_utils_messenger(messenger, None));
    }
    dispatch(&gpu, &words, &[Resource::storage(gpu.buffer(&[1.5_f32, 2.5])?.handle)], 2)
}

unsafe extern "system" fn print_info(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    println!("INFO {:?}", unsafe { (*data).message_as_c_str() }.unwrap_or_default());
    vk::FALSE
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_layers_print_the_text() -> Result {
    if let Some(path) = env::var_os(MODULE) {
        return run_module(path.as_ref());
    }
    let variables = snippet("sh").split_whitespace().filter_map(|word| word.split_once('='));
    for flags in [&[][..], &["--debug-info=full", "--optimize=performance"]] {
        let project = built(flags);
        for module in ["gen/a.comp.spv", "gen/b.comp.hlsl.spv"].map(|it| project.path(it)) {
            let printed = output_of(&module, variables.clone());
            let sent = output_of(&module, variables.clone().filter(|it| !it.0.ends_with("STDOUT")));
            for text in snippet("text").lines() {
                let is_message = |line: &str| line.contains("INFO") && line.contains(text);
                assert!(printed.contains(text) && !printed.lines().any(is_message), "{printed}");
                assert!(sent.lines().any(is_message), "{sent}");
            }
        }
    }
    Ok(())
}
