//! Builds each folder of `cases`, and some of `../faults/engines`, into a file of its own.

use std::fs;

use shader_build::Builder;

fn build(folder: &str, settings: &str, name: &str) {
    Builder::new().dir(folder).toml(settings).output(&format!("{name}.rs")).build();
}

/// Builds a fault under its own settings, and `more`.
fn fault(case: &str, more: &str, name: &str) {
    let manifest = fs::read_to_string(format!("../faults/engines/{case}/manifest.toml")).unwrap();
    let (_, settings) = manifest.split_once("[workspace]").unwrap();
    let settings =
        settings.replace("[package.metadata.shaders]", "").replace("package.metadata.shaders.", "");
    build(&format!("../faults/engines/{case}/shaders"), &format!("{more}\n{settings}"), name);
}

fn main() {
    for case in ["forms", "live", "live_wgpu", "permutations", "shared", "stages", "wgpu"] {
        let settings = fs::read_to_string(format!("cases/{case}/settings.toml")).unwrap();
        build(&format!("cases/{case}"), &settings, case);
    }
    fault("bindless-in-two-stages", "", "two_stages");
    fault("bindless-unused", "", "unused");
    fault("one-struct-two-types", "", "two_types");
    fault("set-shared-by-two-pipelines", "", "unshared");
    fault(
        "set-shared-by-two-pipelines",
        "sets.frame = { header = 'frame.glsl', set = 0 }",
        "declared",
    );
    // Its other pipeline has a warning.
    build("../faults/engines/varyings/shaders", "pipelines.p = ['a.vert', 'a.frag']", "varyings");
}
