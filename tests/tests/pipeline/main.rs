//! The pipeline from sources to files, through the command and in process.

mod against_glslc;
mod command;
mod error_places;
mod idle_settings;
#[cfg(unix)]
mod links;
mod outputs;
mod preprocessor;
mod reliability;
mod short_cuts;
mod sources;
mod variants;
mod vendored_format;
mod vendored_seal;
mod walk;
mod workspace;

use std::path::Path;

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

/// The package in the folder `relative` of the checkout, whose manifest is `manifest.toml` there.
fn stored_package(relative: &str) -> Project {
    let project = Project::empty();
    project.copy(&shader_tests::checkout().join(relative), "").write("src/lib.rs", "");
    std::fs::rename(project.path("manifest.toml"), project.path("Cargo.toml")).unwrap();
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

/// A copy of a case under `tests/faults/sources`.
fn fault(name: &str) -> Project {
    Project::fault(&format!("sources/{name}"))
}

/// The words of each instruction of a module.
fn instructions(module: &Path) -> Vec<Vec<u32>> {
    let bytes = std::fs::read(module).unwrap();
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let mut rest = &words[5..];
    std::iter::from_fn(|| Some(rest.split_off(..(*rest.first()? >> 16) as usize)?.to_vec()))
        .collect()
}

/// The constants that a module stores, in order.
fn stored(module: &Path) -> Vec<u32> {
    const CONSTANT: u32 = 4 << 16 | 43;
    const STORE: u32 = 3 << 16 | 62;
    let all = instructions(module);
    let value = |id: u32| all.iter().find(|it| it[0] == CONSTANT && it[2] == id).map(|it| it[3]);
    all.iter().filter(|it| it[0] == STORE).filter_map(|it| value(it[2])).collect()
}
