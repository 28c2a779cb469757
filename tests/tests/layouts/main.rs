//! A property test of layouts, with the driver as the judge.
//!
//! Random blocks are filled by name through the generated Rust, and read back by name in a shader.
//! Nothing here works out where a member lies. `SHADER_LAYOUT_BLOCKS` and `SHADER_LAYOUT_SEED` set
//! the number of blocks and the seed.

mod blocks;
mod glsl;
#[allow(dead_code, reason = "a module only so that rustfmt and clippy see it")]
mod harness;
mod rust;

use std::collections::BTreeSet;

use blocks::Program;
use shader_tests::{Project, Run};

const BLOCKS_PER_CRATE: usize = 300;

const MANIFEST: &str = r#"
[dependencies]
headless = { path = "$ROOT/examples/headless" }
shader-runtime = { path = "$ROOT/shader-runtime", features = ["ash-038"] }

[profile.dev.package.$NAME]
debug = false
incremental = false
"#;

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

fn programs(random: &mut fastrand::Rng, blocks: usize) -> Vec<Program> {
    let count = blocks.div_ceil(blocks::BLOCKS_PER_PROGRAM);
    (0..count).map(|index| Program::random(random, format!("p{index}"))).collect()
}

fn compile(project: &Project, programs: &[Program], folder: &str) {
    for program in programs {
        project.write(format!("{folder}/{}.comp", program.name), glsl::source(program));
    }
    project.shader(&["build", folder, "--out", &format!("{folder}-out")]).success();
}

/// A package with the Rust for `programs`, and a `main` that fills and checks each.
fn package(name: &str, programs: &[Program]) -> Project {
    let project = Project::package(name, &MANIFEST.replace("$NAME", name));
    compile(&project, programs, "shaders");
    project.write("src/harness.rs", include_str!("harness.rs"));
    project.write("src/main.rs", rust::source(programs));
    project
}

/// Runs the package on the SPIR-V in `folder`. Gives the members that were read back wrong.
fn mismatches(project: &Project, programs: &[Program], folder: &str) -> BTreeSet<String> {
    let mut cargo = project.command(env!("CARGO"));
    cargo.args(["run", "--quiet", "--", folder]).env("LP_NUM_THREADS", "1");
    // Each shader runs once, so lavapipe's optimiser would take most of the time for nothing.
    let run = Run::of(cargo.env("GALLIVM_PERF", "nopt")).success();
    eprint!("{}", run.stderr);
    let checked = run.stdout.lines().filter(|line| line.starts_with("checked ")).count();
    assert_eq!(checked, programs.len());
    run.stdout.lines().filter_map(|line| line.strip_prefix("wrong ")).map(Into::into).collect()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_driver_reads_every_field_as_rust_wrote_it() {
    let seed = setting("SHADER_LAYOUT_SEED", 1);
    let blocks = setting("SHADER_LAYOUT_BLOCKS", 300) as usize;
    let mut random = fastrand::Rng::with_seed(seed);
    for done in (0..blocks).step_by(BLOCKS_PER_CRATE) {
        let programs = programs(&mut random, BLOCKS_PER_CRATE.min(blocks - done));
        let wrong = mismatches(&package("random-layouts", &programs), &programs, "shaders-out");
        if let Some(first) = wrong.first() {
            let program = programs.iter().find(|it| first.split('.').next() == Some(&it.name));
            panic!(
                "seed {seed}, after {done} blocks: {wrong:?}\n{}",
                glsl::source(program.unwrap())
            );
        }
        let blocks: usize = programs.iter().map(|program| program.blocks.len()).sum();
        println!("seed {seed}: {} blocks agree", done + blocks);
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_shifted_offset_is_caught() {
    let mut programs = programs(&mut fastrand::Rng::with_seed(7), 30);
    let project = package("shifted-layouts", &programs);
    assert_eq!(mismatches(&project, &programs, "shaders-out"), BTreeSet::new());

    // The same Rust, against shaders in which one member each has moved.
    let shifted: BTreeSet<String> = programs.iter_mut().filter_map(Program::shift).collect();
    assert!(!shifted.is_empty());
    compile(&project, &programs, "shifted");
    assert_eq!(mismatches(&project, &programs, "shifted-out"), shifted);
}

#[test]
fn the_default_blocks_cover_every_kind_of_member() {
    let programs = programs(&mut fastrand::Rng::with_seed(1), 300);
    let all: String = programs.iter().map(glsl::source).collect();
    let mut expected: Vec<String> =
        blocks::SCALARS.iter().map(|it| format!(" {} m", it.glsl)).collect();
    for layout in blocks::LAYOUTS {
        expected
            .extend([") uniform", ") buffer", ", push_constant"].map(|it| format!("{layout}{it}")));
    }
    expected.extend((0..9).map(|shape| format!("mat{}x{}", 2 + shape / 3, 2 + shape % 3)));
    expected.extend(
        ["row_major", "offset =", "align =", "[];", "[][", "[2][3];", " S2 m"].map(Into::into),
    );
    expected.retain(|text| !all.contains(text));
    assert_eq!(expected, [""; 0]);
}
