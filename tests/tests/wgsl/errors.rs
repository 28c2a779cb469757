//! Each error points into the user's own file.

use crate::{COMPUTE, package};

/// Builds `a.wesl` beside `lib/b.wesl`, and expects an error where either has a `^`.
#[track_caller]
fn assert_error(shader: &str, library: &str, message: &str) {
    let project = package("");
    let mut place = String::new();
    for (file, text) in [("a.wesl", shader), ("lib/b.wesl", library)] {
        project.write(format!("shaders/{file}"), text.replace('^', ""));
        if let Some((before, _)) = text.split_once('^') {
            let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
            place = format!("{file}:{}:{column}: error: ", before.matches('\n').count() + 1);
        }
    }
    let run = project.shader(&["check", "--message-format", "short"]).failure();
    let said = (run.stdout + &run.stderr).replace('\\', "/");
    assert!(
        said.lines().any(|it| it.contains(&place) && it.contains(message)),
        "{place}{message}\n{said}"
    );
    assert!(!said.contains("__wesl"), "{said}");
}

fn main_with(body: &str) -> String {
    format!("@compute @workgroup_size(1)\nfn main() {{\n{body}\n}}")
}

#[test]
fn in_plain_wgsl() {
    assert_error(&main_with("let größe = 1\n^let b = 2;"), "", "expected `;`");
    assert_error(&main_with("let größe = 1; let b = ^grösse;"), "", "`grösse`");
    assert_error(&main_with("var a = 1u; ^a = 1.5f;"), "", "`f32`");
    assert_error(&format!("@group(0) @binding(0) ^var<uniform> flags: bool;\n{COMPUTE}"), "", "");
    assert_error(&format!("fn open() {{\n{}", COMPUTE.replacen('@', "@^", 1)), "", "expected");
    assert_error("@compute @workgroup_size(1) fn main() {^\n\n", "", "");
}

#[test]
fn in_an_imported_module_and_in_the_branch_that_is_taken() {
    let shader = format!("import package::lib::b::f;\n{}", main_with("f();"));
    assert_error(&shader, "// é\nfn f() {\n    let a = 1;\n    let b = a + ^typo;\n}", "`typo`");
    assert_error(&shader, "fn f() {\n  let a = 1\n  ^let b = 2;\n}", "unexpected");
    let branches = "fn f() { loop {\n@if(A) { let x = typo; }\n@else { if true { let y = 0x1; let x = ^typo; } }\n} }";
    assert_error(&shader, branches, "`typo`");
    assert_error(&shader, "struct S { @if(A) a: Gone, b: ^Gone }\nfn f() { var s: S; }", "`Gone`");
    assert_error(&shader, "fn f() {}\nconst_assert ^1 > 2;", "const_assert");
    assert_error(&shader, "fn f() {}\n^@else fn g() {}", "@else");
    // Its importer's names are not its own.
    assert_error(&format!("{shader}\nconst N = 1;"), "fn f() { let a = ^N; }", "`N`");
    let library = "fn f(a: f32) {}\nfn g() { f(^true); }";
    assert_error(&main_with("let f = 1; package::lib::b::g();"), library, "");
}

#[test]
fn in_an_import() {
    let with = |import: &str| format!("{import}\n{}", main_with("f();"));
    assert_error(
        &with("import package::lib::^gone::f;"),
        "",
        "cannot find the module `package::lib::gone`",
    );
    assert_error(&with("import package::lib::b::^f;"), "fn g() {}", "no declaration `f`");
    assert_error(
        &with("import package::lib::b::f;"),
        "import super::^gone::g;\nfn f() { g(); }",
        "cannot find",
    );
    assert_error(&with("import package::lib::b::^f;\nfn f() {}"), "fn f() {}", "duplicate");
}

#[test]
fn what_the_validator_finds_has_plain_words_and_a_line() {
    let fragment = |body: &str| format!("@fragment fn main() -> @location(0) f32 {{\n{body}\n}}");
    assert_error("@fragment fn ^main() -> @location(0) f32 {}", "", "must return a value");
    assert_error(&main_with("^return 1f;"), "", "`main` returns a value, and declares no type");
    assert_error("@vertex fn ^main() -> @location(0) f32 { return 1; }", "", "position");
    let buffer = "@group(0) @binding(0) var<storage> a: f32;\n";
    assert_error(&format!("{buffer}{}", main_with("^a = 1;")), "", "cannot be written to");
    assert_error(&fragment("^workgroupBarrier(); return 1;"), "", "only for compute shaders");

    let shader = format!("import package::lib::b::f;\n{buffer}{}", main_with("f(); _ = a;"));
    let library = "fn unused() { discard; }\nfn f() { _ = 0x1p3 * ^dpdx(1.5); }";
    assert_error(&shader, library, "`dpdx` is only for fragment shaders, and `main` is a compute");
    let library = "@group(0) @binding(0) ^var<uniform> b: f32;\nfn f() { _ = b; }";
    assert_error(&shader, library, "`main` uses `a` and `b`, which share");
}

#[test]
fn habits_from_other_preprocessors_get_advice() {
    let shader = format!("import package::lib::b::f;\n{}", main_with("f();"));
    assert_error(&format!("^#import common::{{Light}}\n{COMPUTE}"), "", "no `#` directives");
    assert_error(&shader, "fn f() {\n^#ifdef A\n#endif\n}", "no `#` directives");
    for (text, advice) in [
        (main_with("_ = N;"), "the value of a define is `constants::N`"),
        (format!("enable f16;\n{shader}"), "imports come first"),
        (main_with("_ = constants::WORD;"), "a.wesl:3:16"),
    ] {
        let project = package("defines = { N = 8, WORD = 'HIGH' }");
        project.write("shaders/a.wesl", text).shader(&["check"]).failure().says(advice);
    }
}

#[test]
fn an_added_alignment_moves_no_error() {
    let inner = "struct A { @align(16) x: f32 }\n";
    assert_error(&format!("{inner}struct B {{ @align(4) ^a: A }}\n{COMPUTE}"), "", "type's 16");
    let text = "struct B { a: A, b: A } @fragment fn ^main() -> @location(0) f32 {}";
    assert_error(&format!("{inner}{text}"), "", "must return");
}

#[test]
fn a_mismatch_points_at_the_entry_point_that_has_it() {
    let project = package("pipelines.p = ['a.wgsl:place', 'a.wgsl:wrong']");
    let text = "struct Out { @builtin(position) p: vec4f, @location(0) uv: vec2f }
        @vertex fn place() -> Out { return Out(); }
        @fragment fn right(@location(0) uv: vec2f) {}
        struct In { @location(0) uv: vec3f }
        @fragment fn wrong(given: In) { _ = given.uv; }";
    project.write("shaders/a.wgsl", text).shader(&["check"]).failure().says("a.wgsl:4:34");
}

#[test]
fn a_typo_gets_the_nearest_name() {
    let project = package("");
    project.write("shaders/a.wgsl", main_with("let colour = 1; let b = color;"));
    project.shader(&["check"]).failure().says("did you mean `colour`?");
}

#[test]
fn stages_that_disagree_are_refused_in_either_language() {
    let vertex = "struct Out { @builtin(position) p: vec4f, @location(0) uv: vec2f }\n@vertex fn place() -> Out { return Out(); }";
    for target in ["wgpu", "vulkan1.2"] {
        let project = package(&format!(
            "target = '{target}'\npipelines.own = ['a.wgsl']\npipelines.mixed = ['a.wgsl:place', 'b.frag.glsl']"
        ));
        project.write(
            "shaders/a.wgsl",
            format!("{vertex}\n@fragment fn shade(@location(1) tint: vec4f) {{}}"),
        );
        project.write(
            "shaders/b.frag.glsl",
            "#version 450\nlayout(location = 0) flat in int n;\nvoid main() { gl_FragDepth = n; }",
        );
        let run = project.shader(&["check"]).failure().says("tint` at location 1").says("a.wgsl:3");
        run.says("reads `int n` at location 0").says("writes `vec2 uv`");
    }
}

#[test]
fn what_a_target_lacks_is_named() {
    let barrier = "@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {\nif i == 0 {\nworkgroupBarrier(); } }";
    let narrow =
        "@group(0) @binding(0)\nvar<uniform> time: f32;\n@fragment fn main() { _ = time; }";
    let video = "@group(0) @binding(0) var video: texture_external;\n@fragment fn main() {}";
    let sized = "override scale = 2.5;\n@compute @workgroup_size(u32(scale)) fn main() {}";
    for (settings, text, place, message) in [
        (
            "target = 'wgpu'\nbackends = 'webgpu'",
            barrier,
            "a.wgsl:3",
            "a barrier that some invocations",
        ),
        ("target = 'wgpu'\nbackends = 'webgl2'", narrow, "a.wgsl:2", "a buffer of 4 bytes: `time`"),
        ("target = 'opengl4.5'", COMPUTE, "a.wgsl", "cannot be compiled for `opengl4.5`"),
        (
            "target = 'vulkan1.0'",
            "@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1); }",
            "a.wgsl",
            "need Vulkan 1.1",
        ),
        ("", video, "a.wgsl", "`texture_external` is not supported"),
        ("", sized, "a.wgsl", "the workgroup size cannot be computed"),
    ] {
        package(settings)
            .write("shaders/a.wgsl", text)
            .shader(&["check"])
            .failure()
            .says(place)
            .says(message);
    }
}

#[test]
fn text_that_nests_without_end_is_an_error() {
    for start in ["", "@if(A) const b = 1;"] {
        let text =
            format!("{start}const a = {}1{};\n{COMPUTE}", "(".repeat(200_000), ")".repeat(200_000));
        package("").write("shaders/a.wgsl", text).shader(&["check"]).failure().says("a.wgsl");
    }
}

#[test]
fn one_that_constants_and_variants_share_comes_once() {
    let project = package(
        "constants = ['a.wgsl']\nrules = [{ match = 'a.wgsl', variants = { FOG = [false, true] } }]",
    );
    project.write("shaders/a.wgsl", format!("const SIZE = 1;\n{}", main_with("_ = typo;")));
    let run = project.shader(&["check"]).failure().never_says("more shader");
    assert_eq!(run.stderr.matches("error: no definition").count(), 1, "{}", run.stderr);
}
