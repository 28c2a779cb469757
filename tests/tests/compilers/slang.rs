//! `.slang` files and their modules.

use crate::support::*;

const MAIN: &str = "import lib.tone_map;\nimport \"legacy.slang\";\n#if 0\nimport absent;\n#endif\n\
    RWStructuredBuffer<uint> result;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\n\
    void fill() { result[0] = curve(); result[1] = old(); }\n";

#[test]
#[ignore = "needs slangc"]
fn imports_are_tracked_like_includes() {
    let part =
        |value: u32| format!("implementing tone_map;\npublic uint curve() {{ return {value}; }}\n");
    let files = [
        ("main.slang", MAIN),
        ("lib/tone-map.slang", "module tone_map;\n__include parts.curve;\n"),
        ("lib/parts/curve.slang", &part(0x1111_1111)),
    ];
    let project = project("include = ['common']\nvalidate = true", &files);
    project.write("common/legacy.slang", "uint old() { return 0x22222222; }");
    let name = "main.slang.fill";
    build(&project).success();
    assert!(stores(&project, name, 0x1111_1111) && stores(&project, name, 0x2222_2222));
    build(&project).success().says("1 cached");

    project.write("shaders/lib/parts/curve.slang", part(0x3333_3333));
    build(&project).success();
    assert!(stores(&project, name, 0x3333_3333));
    project.write("shaders/legacy.slang", "uint old() { return 0x44444444; }");
    build(&project).success();
    assert!(stores(&project, name, 0x4444_4444));

    project.write("shaders/legacy.slang", "\nuint old() { return typo; }");
    assert_errors(&errors(&project), &["legacy.slang:2 undefined identifier 'typo'"]);
    project.write("shaders/legacy.slang", "\n\nimport gone;");
    assert_errors(&errors(&project), &["legacy.slang:3 cannot find the module `gone.slang`"]);
}

#[test]
#[ignore = "needs slangc"]
fn a_module_without_a_name_goes_by_its_files() {
    let part = "implementing main;\nstatic const uint VALUE = 0x12121212;";
    let project =
        project("", &[("main.slang", &hlsl_storing("__include part;")), ("part.slang", part)]);
    build(&project).success();
    assert!(stores(&project, "main.slang", 0x1212_1212));
}

#[test]
#[ignore = "needs slangc"]
fn an_import_that_a_macro_builds_is_refused() {
    let project = project("", &[]);
    project.write("outside.slang", "public static const uint VALUE = 1;");
    let outside = project.path("outside.slang").to_string_lossy().replace('\\', "/");
    project.write(
        "shaders/main.slang",
        hlsl_storing(&format!("#define LOAD import\nLOAD \"{outside}\";")),
    );
    build(&project).failure().says("outside.slang`, which is not tracked");
}

#[test]
#[ignore = "needs slangc"]
fn full_debug_information_holds_no_temporary_path() {
    let files = [
        ("main.slang", &*hlsl_storing("import value;")),
        ("value.slang", "public static const uint VALUE = 1;"),
    ];
    let [first, second] = [(); 2].map(|()| {
        let project = project("compiler-args = ['-g2']\nvalidate = true", &files);
        build(&project).success();
        spirv(&project, "main.slang")
    });
    assert!(first == second && !holds(&first, "shader_source"));
    assert!(holds(&first, "shaders/main.slang") && holds(&first, "import value;"));
}

#[test]
#[ignore = "needs slangc"]
fn each_target_gets_a_version_of_spirv_that_it_reads() {
    let project = project("", &[("main.slang", &hlsl_storing("#define VALUE 1"))]);
    for (target, version) in [("vulkan1.1", "1.3"), ("vulkan1.2", "1.5"), ("vulkan1.4", "1.6")] {
        configure(&project, &format!("target = '{target}'\nvalidate = true"));
        assert_eq!(reflect(&project, "shaders/main.slang")["spirv_version"], version);
    }
}

#[test]
#[ignore = "needs slangc"]
fn push_constants_may_hold_pointers() {
    let source = "struct Item { float3 at; uint id; };\nstruct Roots { Item* items; float3* points; };\n\
        [[vk::push_constant]] Roots roots;\n[numthreads(1, 1, 1)] void main() { roots.points[0] = roots.items[1].at; }";
    let reflection = reflect(&project("", &[("main.slang", source)]), "shaders/main.slang");
    assert_eq!(offsets(&reflection["push_constants"][0]["block"]), "items@0 points@8");
}

#[test]
#[ignore = "needs slangc"]
fn a_register_that_the_shifts_would_miss_is_refused() {
    let source = |attribute: &str| {
        format!(
            "\n{attribute} RWStructuredBuffer<uint> result : register(u1);\n\
             [numthreads(1, 1, 1)] void main() {{ result[0] = 1; }}"
        )
    };
    let project = project("register-shifts = { u = 48 }", &[("main.slang", &source(""))]);
    assert_errors(&errors(&project), &["main.slang:2 `register-shifts` does not apply"]);
    project.write("shaders/main.slang", source("[[vk::binding(7)]]"));
    assert_eq!(bindings(&reflect(&project, "shaders/main.slang")), ["result 0.7 storage_buffer"]);
}
