//! The WGSL of wgpu's examples, which `SHADER_WGSL_CORPUS_DIR` names.

use naga::proc::Layouter;
use naga::{Handle, Module, Type, TypeInner};
use serde_json::Value;
use shader_tests::{Project, files_below, folder_from};

const MANIFEST: &str = "[dependencies]\nshader-runtime = { path = '$ROOT/shader-runtime' }";

/// Holds reflected `members` against naga's own layout, and gives the number of offsets.
fn compare(members: &Value, module: &Module, ty: Handle<Type>) -> usize {
    match &module.types[ty].inner {
        TypeInner::Array { base, .. } => compare(members, module, *base),
        TypeInner::Struct { members: declared, .. } => {
            let members = members.as_array().unwrap();
            assert_eq!(members.len(), declared.len());
            let count = |(ours, theirs): (&Value, &naga::StructMember)| {
                assert_eq!(
                    (ours["name"].as_str(), &ours["offset"]),
                    (theirs.name.as_deref(), &theirs.offset.into())
                );
                1 + compare(&ours["members"], module, theirs.ty)
            };
            members.iter().zip(declared).map(count).sum()
        }
        _ => 0,
    }
}

fn compare_all(report: &Value, module: &Module) -> usize {
    let mut sizes = Layouter::default();
    sizes.update(module.to_ctx()).unwrap();
    let all =
        ["bindings", "push_constants"].into_iter().flat_map(|key| report[key].as_array().unwrap());
    let count = |resource: &Value| {
        let mut variables = module.global_variables.iter().map(|it| it.1);
        let ty = variables.find(|it| it.name.as_deref() == resource["name"].as_str()).unwrap().ty;
        let (block, inner) = (&resource["block"], &module.types[ty].inner);
        if !inner.is_dynamically_sized(&module.types) {
            let unit = if resource["kind"] == "storage_buffer" { 1 } else { 16 };
            let size = block["size"].as_u64().unwrap() as u32;
            assert_eq!(
                size.next_multiple_of(unit),
                sizes[ty].to_stride().next_multiple_of(unit),
                "{resource}"
            );
        }
        match inner {
            TypeInner::Struct { .. } => compare(&block["members"], module, ty),
            _ => compare(&block["members"][0]["members"], module, ty),
        }
    };
    all.filter(|it| it["block"].is_object()).map(count).sum()
}

#[test]
#[ignore = "needs the examples of gfx-rs/wgpu, and spirv-val"]
fn wgsl_examples_build_with_nagas_offsets() {
    let (folder, project) =
        (folder_from("SHADER_WGSL_CORPUS_DIR"), Project::package("wgsl-examples", MANIFEST));
    let files =
        files_below(&folder).into_iter().filter(|it| it.extension().is_some_and(|it| it == "wgsl"));
    let (mut built, mut entry_points, mut offsets) = (0, 0, 0);
    for path in files {
        let (name, text) =
            (path.strip_prefix(&folder).unwrap(), std::fs::read_to_string(&path).unwrap());
        let name = format!("wgsl/{}", name.display());
        project.write(&name, &text);
        let module = match naga::front::wgsl::parse_str(&text) {
            Ok(module) => module,
            Err(error) => {
                println!("naga refuses {name}: {error}");
                project.shader(&["check", &name]).failure().says(error.message());
                std::fs::remove_file(project.path(name)).unwrap();
                continue;
            }
        };
        for entry in &module.entry_points {
            offsets +=
                compare_all(&crate::reflect(&project, &[&name, "--entry", &entry.name]), &module);
        }
        (built, entry_points) = (built + 1, entry_points + module.entry_points.len());
    }
    for (target, out) in [("wgpu", "wgpu"), ("vulkan1.2", "vulkan")] {
        let run = project.shader(&["build", "wgsl", "--target", target, "--out", out]).success();
        print!("{}", run.says(&format!("{entry_points} shaders")).stderr);
    }
    for module in
        files_below(&project.path("vulkan")).iter().filter(|it| it.extension().unwrap() == "spv")
    {
        shader_tests::Run::of(
            project.command("spirv-val").args(["--target-env", "vulkan1.2"]).arg(module),
        )
        .success();
    }
    let modules = ["wgpu", "vulkan"]
        .map(|it| format!("pub mod {it} {{ include!(\"../{it}/shaders.rs\"); }}\n"));
    project
        .write("src/lib.rs", modules.concat())
        .cargo(&["check"])
        .success()
        .never_says("shaders.rs");
    println!("{built} files, {entry_points} entry points, {offsets} offsets");
    assert!(offsets > 0);
}
