//! Draws the programs, and makes the package that fills their blocks.

use shader_tests::Project;

use crate::blocks::{BLOCKS_PER_PROGRAM, Program, Reach};
use crate::{glsl, rust, wgsl};

const BLOCKS_PER_CRATE: usize = 300;

const MANIFEST: &str = r#"
[dependencies]
headless = { path = "$ROOT/examples/headless" }
shader-runtime = { path = "$ROOT/shader-runtime", features = ["ash-038"] }

[package.metadata.shaders]
rules = [$RULES]

[profile.dev.package.$NAME]
debug = false
incremental = false
"#;

fn setting(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

pub fn programs(seed: usize, reach: Reach, blocks: usize) -> Vec<Program> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let count = blocks.div_ceil(BLOCKS_PER_PROGRAM);
    (0..count).map(|index| Program::random(&mut random, format!("p{index}"), reach)).collect()
}

/// The programs that the environment asks for, as many at a time as one crate should have.
pub fn batches(reach: Reach, default_blocks: usize) -> impl Iterator<Item = Vec<Program>> {
    let (seed, blocks) =
        (setting("SHADER_LAYOUT_SEED", 1), setting("SHADER_LAYOUT_BLOCKS", default_blocks));
    println!("seed {seed}, {blocks} blocks");
    let mut all = programs(seed, reach, blocks).into_iter().peekable();
    std::iter::from_fn(move || {
        all.peek()?;
        Some(all.by_ref().take(BLOCKS_PER_CRATE / BLOCKS_PER_PROGRAM).collect())
    })
}

pub fn source(program: &Program) -> String {
    if program.is_wgsl { wgsl::source(program) } else { glsl::source(program) }
}

pub fn compile(project: &Project, programs: &[Program], folder: &str) {
    for program in programs {
        project.write(format!("{folder}/{}", program.file()), source(program));
    }
    project.shader(&["build", folder, "--out", &format!("{folder}-out")]).success();
}

/// A package with the Rust for `programs`, and a `main` that fills each.
pub fn new(name: &str, programs: &[Program]) -> Project {
    let rules = if programs[0].is_wgsl { "{ match = '*.wgsl' }" } else { "" };
    let project = Project::package(name, &MANIFEST.replace("$NAME", name).replace("$RULES", rules));
    compile(&project, programs, "shaders");
    project.write("src/fill.rs", include_str!("fill.rs"));
    project.write("src/harness.rs", include_str!("harness.rs"));
    project.write("src/main.rs", rust::source(programs));
    project
}
