//! Damaged modules, and small shaders that declare huge types, from the file to the Rust.

use shader_tests::{Project, case};

use crate::support::*;

#[test]
fn damaged_modules_give_a_result_or_an_error() {
    let project = Project::empty();
    for name in [
        "bindless-through-address",
        "spec-constant-array-length",
        "vertex-input-locations",
        "matrix-strides",
    ] {
        project.copy(&case(name), format!("sources/{name}"));
    }
    project.shader(&["build", "sources", "--relaxed", "--auto-bind", "--out", "whole"]).success();

    let damaged = package("rules = [{ match = \"*.spv\" }]", &[]);
    let mut random = fastrand::Rng::with_seed(7);
    for (number, module) in modules_in(&project.path("whole")).iter().enumerate() {
        let whole = std::fs::read(module).unwrap();
        for round in 0..150 {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                // The declarations come first, and low bytes keep an id within its bound.
                bytes[random.usize(..whole.len() / 6) * 4] ^= 1 << random.u8(..6);
            }
            damaged.write(format!("shaders/m{number}_{round}.spv"), bytes);
        }
        let swapped: Vec<u8> =
            whole.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
        project.write("swapped.spv", swapped);
        assert_eq!(reflect_module(&project.path("swapped.spv")), reflect_module(module));
    }
    build(&damaged).failure().says("malformed SPIR-V");
    let survivors = modules_in(&damaged.path("gen")).len();
    assert!((50..600).contains(&survivors), "{survivors} of 600 were built");
}

#[test]
fn a_huge_type_is_refused() {
    let source = "#version 450\nlayout(binding = 0) buffer Huge { float cells[1024][1024][768]; };\nvoid main() {}";
    run_source("a.comp", source, &[]).failure().says("`Huge.cells`").says("past the limit");
}
