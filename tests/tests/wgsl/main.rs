//! WGSL and WESL as sources.

mod errors;
mod examples;
mod files;
mod imports;
mod interface;
mod stores;
mod values;

use serde_json::Value;
use shader_tests::Project;

const COMPUTE: &str = "@compute @workgroup_size(1) fn main() {}";

/// A package that asks for all its WGSL.
fn package(settings: &str) -> Project {
    let settings = format!("[package.metadata.shaders]\nlanguage = 'wgsl'\n{settings}");
    let project = Project::package("wgsl", &settings);
    project.write("src/lib.rs", "");
    project
}

fn reflect(project: &Project, arguments: &[&str]) -> Value {
    let run = project.shader(&[&["reflect", "--json"], arguments].concat()).success();
    serde_json::from_str(&run.stdout).unwrap()
}

/// The Rust that a build of the package gives.
fn rust(project: &Project) -> String {
    project.shader(&["build", "--out", "gen"]).success().never_says("warning");
    project.read("gen/shaders.rs")
}
