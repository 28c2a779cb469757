//! Runs the command, and boils its reports down to lines that read like the expectations.

use std::path::{Path, PathBuf};

use serde_json::Value;
use shader_tests::{Project, Run, case, files_below};

/// The report that a successful `reflect --json` printed.
#[track_caller]
pub fn report(run: Run) -> Value {
    serde_json::from_str(&run.success().stdout).unwrap()
}

pub fn run_reflect(project: &Project, file: &str, flags: &[&str]) -> Run {
    project.shader(&[&["reflect", file, "--json"], flags].concat())
}

/// Reflects `file` of the case `name`.
pub fn run_case(name: &str, file: &str, flags: &[&str]) -> Run {
    run_reflect(Project::empty().copy(&case(name), "."), file, flags)
}

/// Reflects `source`, saved as `file`.
pub fn run_source(file: &str, source: &str, flags: &[&str]) -> Run {
    run_reflect(Project::empty().write(file, source), file, flags)
}

/// A package with `settings` as its `[package.metadata.shaders]`, and these files in `shaders/`.
pub fn package(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.set_manifest("reflected", &format!("[package.metadata.shaders]\n{settings}"));
    project.write("src/lib.rs", "");
    for (file, source) in files {
        project.write(format!("shaders/{file}"), source);
    }
    project
}

/// Builds the package into `gen`.
pub fn build(project: &Project) -> Run {
    project.shader(&["build", "--out", "gen"])
}

/// Reflects a module from outside its package, so that only its bytes count.
#[track_caller]
pub fn reflect_module(file: &Path) -> Value {
    let project = Project::empty();
    project.write("module.spv", std::fs::read(file).unwrap());
    report(run_reflect(&project, "module.spv", &[]))
}

/// Reflects what [`build`] made of `file`.
#[track_caller]
pub fn built(project: &Project, file: &str) -> Value {
    reflect_module(&project.path(format!("gen/{file}.spv")))
}

/// Type-checks `gen/shaders.rs`, in a package called `name`.
pub fn check_rust(project: &Project, name: &str) {
    project
        .set_manifest(name, "[dependencies]\nshader-runtime = { path = \"$ROOT/shader-runtime\" }");
    project
        .write("Cargo.lock", std::fs::read(shader_tests::checkout().join("Cargo.lock")).unwrap());
    let crate_root = "#![deny(warnings)]\npub mod shaders { include!(\"../gen/shaders.rs\"); }";
    project.write("src/lib.rs", crate_root);
    project.cargo(&["check", "--offline", "--message-format", "short"]).success();
}

/// The `.spv` files below `folder`, sorted.
pub fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_below(folder);
    files.retain(|path| path.extension().is_some_and(|extension| extension == "spv"));
    files
}

/// The items of a JSON array, or none if it is absent.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A value without the quotes of a string.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// For each item of a list, the values of `keys` with spaces between them.
pub fn columns(list: &Value, keys: &[&str]) -> Vec<String> {
    let line = |item: &Value| keys.iter().map(|key| text(&item[key])).collect::<Vec<_>>().join(" ");
    items(list).iter().map(line).collect()
}

/// Each binding as `set binding name kind count`.
pub fn bindings(report: &Value) -> Vec<String> {
    columns(&report["bindings"], &["set", "binding", "name", "kind", "count"])
}

/// Each binding as `set binding name`.
pub fn places(report: &Value) -> Vec<String> {
    columns(&report["bindings"], &["set", "binding", "name"])
}

/// Each of the `inputs` or `outputs` as `location name`.
pub fn locations(report: &Value, side: &str) -> Vec<String> {
    columns(&report[side], &["location", "name"])
}

/// A block as `Name size: member offset, ..`. After an offset come `[array stride]`, the matrix
/// stride with `c` or `r` for its majorness, and `{members}`.
pub fn layout(block: &Value) -> String {
    format!("{} {}: {}", text(&block["name"]), block["size"], members(block))
}

fn members(owner: &Value) -> String {
    let member = |member: &Value| {
        let mut line = format!("{} {}", text(&member["name"]), member["offset"]);
        line.extend(member.get("array_stride").map(|stride| format!(" [{stride}]")));
        let major = if member["row_major"] == true { 'r' } else { 'c' };
        line.extend(member.get("matrix_stride").map(|stride| format!(" {stride}{major}")));
        line.extend(member.get("members").map(|_| format!(" {{{}}}", members(member))));
        line
    };
    items(&owner["members"]).iter().map(member).collect::<Vec<_>>().join(", ")
}

/// The [`layout`] of each buffer.
pub fn layouts(report: &Value) -> Vec<String> {
    items(&report["bindings"])
        .iter()
        .filter_map(|binding| binding.get("block"))
        .map(layout)
        .collect()
}
