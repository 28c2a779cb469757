//! A package that needs every compiler, and each kind of entry that a team's store holds.

use shader_tests::{Project, Run};

/// Its jobs: ten files, eight variants, two stages, and the five that follow them.
pub const JOBS: usize = 25;

const MANIFEST: &str = "
[dependencies]
shader-runtime.path = '$ROOT/shader-runtime'
[build-dependencies]
shader-build = { path = '$ROOT/shader-build', default-features = false, features = ['emit'] }
[package.metadata.shaders]
compiler = 'shared'
auto-bind = true
constants = ['sizes.glsl']
pipelines = { draw = ['draw.vert', 'draw.frag'] }
rules = [
    { match = 'many.comp', variants = { A = [1, 2, 3, 4], B = [1, 2] } },
    { match = 'draw.*', emit = ['msl', 'glsl330'] },
    { match = 'plain0.comp', optimize = 'size' },
]";

/// Prints every module, so that two builds can be compared.
const MAIN: &str = r#"
mod shaders { shader_runtime::include_generated!(); }
fn main() {
    for shader in shaders::ALL {
        println!("{} {:?}", shader.name(), shader.spirv());
    }
}"#;

fn compute(lines: &str, width: &str) -> String {
    format!("#version 450\n{lines}\nlayout(local_size_x = {width}) in;\nvoid main() {{}}\n")
}

/// Each call gives another checkout, with an empty cache and no compilers.
pub fn checkout(name: &str) -> Project {
    let project = Project::package(name, MANIFEST);
    project.write("build.rs", "fn main() { shader_build::build(); }").write("src/main.rs", MAIN);
    for index in 0..10 {
        let include = if index % 2 == 0 { "" } else { "#include \"sizes.glsl\"" };
        project
            .write(format!("shaders/plain{index}.comp"), compute(include, &format!("{index} + 1")));
    }
    let vertex =
        "#version 450\nuniform Camera { vec4 place; };\nvoid main() { gl_Position = place; }";
    let fragment = "#version 450\nuniform Light { vec4 glow; };\nout vec4 color;\nvoid main() { color = glow; }";
    let kernel = |name| format!("[shader(\"compute\")] [numthreads(4, 1, 1)] void {name}() {{}}\n");
    // Only the preprocessor can tell this one's stage.
    let doubtful = "#if WIDTH * 2 > 3\n#pragma shader_stage(compute)\n#endif";
    project
        .write("shaders/many.comp", compute("", "A * 10 + B"))
        .write("shaders/draw.vert", vertex)
        .write("shaders/draw.frag", fragment)
        .write("shaders/sizes.glsl", "#define WIDTH 8\n")
        .write("shaders/kernels.hlsl", kernel("first") + &kernel("second"))
        .write("shaders/wide.comp", compute("#include \"sizes.glsl\"", "WIDTH"))
        .write(
            "shaders/doubtful.glsl",
            compute(&format!("#include \"sizes.glsl\"\n{doubtful}"), "2"),
        );
    project
}

/// What the package's program prints, on a machine that can build no C++.
pub fn run_without_a_compiler(project: &Project) -> String {
    let mut cargo = project.command(env!("CARGO"));
    let run =
        Run::of(cargo.arg("run").env("HOST_CXX", "false").env("SHADER_VERBOSE", "1")).success();
    assert_eq!(run.compiled(), [""; 0]);
    assert!(!project.toolchain().exists());
    run.stdout
}
