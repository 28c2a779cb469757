//! The pipeline from sources to files, through the command and in process.

mod command;
mod foresight;
mod reliability;
mod sources;
mod variants;
mod vendored_format;
mod walk;

use serde_json::Value;
use shader_tests::Project;

/// A compute shader that starts with `lines`, and whose workgroup is `width` wide.
fn shader(lines: &str, width: &str) -> String {
    format!("#version 450\n{lines}\nlayout(local_size_x = {width}) in;\nvoid main() {{}}\n")
}

/// A package that only the command sees.
fn package(settings: &str) -> Project {
    let project = Project::package("shaders", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("src/lib.rs", "");
    project
}

#[track_caller]
fn reflect(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(
        &project.shader(&[&["reflect", "--json"], arguments].concat()).success().stdout,
    )
    .unwrap()
}

#[track_caller]
fn width(project: &Project, file: &str) -> u64 {
    reflect(project, &[file])["entry_points"][0]["workgroup_size"][0].as_u64().unwrap()
}
