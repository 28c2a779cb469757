//! Real shaders: `SHADER_CORPUS_DIR` names the `shaders` folder of SaschaWillems/Vulkan.

use shader_tests::{Project, folder_from};

use crate::differential::compare;
use crate::support::*;

#[test]
#[ignore = "needs SHADER_CORPUS_DIR and spirv-cross"]
fn all_glsl_builds_without_configuration() {
    let project = package("", &[]);
    build(project.copy(&folder_from("SHADER_CORPUS_DIR").join("glsl"), "shaders")).success();
    let modules = modules_in(&project.path("gen"));
    assert_eq!(modules.len(), 347);
    compare(&modules);
    check_rust(&project, "corpus-glsl");
}

/// A package of the modules that glslang, DXC and Slang wrote.
fn precompiled() -> Project {
    let corpus = folder_from("SHADER_CORPUS_DIR");
    let project = package("rules = [{ match = \"**/*.spv\" }]", &[]);
    for module in modules_in(&corpus) {
        let path = project.path("shaders").join(module.strip_prefix(&corpus).unwrap());
        project.write(path, std::fs::read(&module).unwrap());
    }
    project
}

#[test]
#[ignore = "needs SHADER_CORPUS_DIR"]
fn all_precompiled_modules_give_rust_with_the_sources_names() {
    let project = precompiled();
    build(&project).success();
    assert_eq!(modules_in(&project.path("gen")).len(), 1001);
    let rust = project.read("gen/shaders.rs");
    for decoration in
        ["type.", "in.var", "_std140", "_std430", "_natural", "MatrixStorage", "entryPointParam_"]
    {
        let line = rust.lines().find(|line| line.contains(decoration) && !line.ends_with(" type."));
        assert_eq!(line, None);
    }
    check_rust(&project, "corpus-modules");
}

#[test]
#[ignore = "needs SHADER_CORPUS_DIR and spirv-cross"]
fn all_precompiled_modules_agree_with_spirv_cross() {
    compare(&modules_in(&folder_from("SHADER_CORPUS_DIR")));
}
