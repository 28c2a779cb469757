//! What the build says of shaders that share sets, stages and permutations.

mod arrays;
mod permutations;
mod shared_sets;
mod stages;
mod structs;

use shader_tests::{Project, Run};

fn package(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::package("linking", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("src/lib.rs", "");
    for (name, text) in files {
        let is_glsl_shader = !name.ends_with("glsl") && !name.contains("hlsl");
        let version = if is_glsl_shader { "#version 460\n" } else { "" };
        project.write(format!("shaders/{name}"), format!("{version}{text}\n"));
    }
    project
}

fn build(project: &Project) -> Run {
    project.shader(&["build", "--verbose", "--out", "out"])
}

/// The Rust of a build that has no warning.
fn generate(project: &Project) -> String {
    build(project).success().never_says("warning");
    project.read("out/shaders.rs")
}
