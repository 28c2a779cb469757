//! Real shaders: `SHADER_CORPUS_DIR` names the `shaders` folder of SaschaWillems/Vulkan.

use shader_tests::{Project, files_below, folder_from};

use crate::support::*;

/// The shaders that the last build made a module of.
fn built(project: &Project) -> Vec<String> {
    let folder = project.path("gen");
    let name = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&folder).ok()?.to_str()?.strip_suffix(".spv")?;
        Some(name.replace('\\', "/"))
    };
    files_below(&folder).into_iter().filter_map(name).collect()
}

/// How many shaders build, and those of them that get only lines.
fn compare(language: &str) -> (usize, Vec<String>) {
    let settings = format!("language = '{language}'");
    let [plain, full] = [settings.clone(), format!("{settings}\n{FULL}")].map(|settings| {
        let project = project(&settings, &[]);
        project.copy(&folder_from("SHADER_CORPUS_DIR").join(language), "shaders");
        build(&project).never_says("panicked");
        project
    });
    let mut names = built(&plain);
    assert_eq!(built(&full), names);
    let count = names.len();
    for name in &names {
        assert_eq!(interface(&full, name), interface(&plain, name), "{name}");
    }
    names.retain(|name| !Described::of(&module(&full, name)).sources.contains_key(name));
    (count, names)
}

#[test]
#[ignore = "needs SHADER_CORPUS_DIR"]
fn each_shader_is_valid_and_keeps_its_interface() {
    // glslang fails an assertion when it describes this one's heap.
    assert_eq!(compare("glsl"), (347, vec!["descriptorheapuntyped/cube.vert".into()]));
    let (count, with_lines) = compare("hlsl");
    assert!(count >= 276 && with_lines.is_empty(), "{count} {with_lines:?}");
}
