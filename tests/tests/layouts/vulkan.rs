//! The round trip on Vulkan, through the generated sets.

use std::collections::BTreeSet;

use shader_tests::{Project, Run};

use crate::blocks::{Program, Reach};
use crate::package::{self, batches, compile, programs};
use crate::wgsl;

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

fn round_trip(name: &str, adapt: fn(Program) -> Program) {
    for programs in batches(Reach::Vulkan, 300) {
        let programs = Vec::from_iter(programs.into_iter().map(adapt));
        let wrong = mismatches(&package::new(name, &programs), &programs, "shaders-out");
        if let Some(first) = wrong.first() {
            let program = programs.iter().find(|it| first.split('.').next() == Some(&it.name));
            panic!("{wrong:?}\n{}", package::source(program.unwrap()));
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_driver_reads_every_field_as_rust_wrote_it() {
    round_trip("random-layouts", |program| program);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn so_it_does_from_wgsl() {
    round_trip("random-wgsl-layouts", wgsl::adapt);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn a_shifted_offset_is_caught() {
    let mut programs = programs(7, Reach::Vulkan, 30);
    let project = package::new("shifted-layouts", &programs);
    assert_eq!(mismatches(&project, &programs, "shaders-out"), BTreeSet::new());

    // The same Rust, against shaders in which one member each has moved.
    let shifted: BTreeSet<String> = programs.iter_mut().filter_map(Program::shift).collect();
    assert!(!shifted.is_empty());
    compile(&project, &programs, "shifted");
    assert_eq!(mismatches(&project, &programs, "shifted-out"), shifted);
}
