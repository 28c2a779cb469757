//! The release build of `cargo shader`, beside `glslc`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::measure::{self, Sample};
use crate::shaders::Shaders;
use crate::{Bench, Result, checkout, cores, print_row, toolchain};

const RUNS: usize = 15;

/// The command, with these shared compilers in the store.
pub fn program(parts: &[&str]) -> Result<PathBuf> {
    let program = build()?;
    let mut install = Command::new(&program);
    install.args(["toolchain", "install"]).args(parts).env("SHADER_TOOLCHAIN_DIR", toolchain());
    measure::once(install)?;
    Ok(program)
}

/// Builds the command as `cargo install` would.
fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .current_dir(checkout())
        .args(["build", "--release", "-p", "cargo-shader", "--message-format=json"])
        .output()?;
    let messages = output
        .stdout
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<serde_json::Value>(line).ok());
    let program = messages
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .next_back();
    program.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
}

/// Builds `shaders` with an empty cache and output folder, and then again.
fn build_twice(program: &Path, shaders: &Path) -> Result<[Sample; 2]> {
    let scratch = tempfile::tempdir()?;
    let build = || {
        let mut command = Command::new(program);
        command.arg("build").arg(shaders).arg("--out").arg(scratch.path().join("out"));
        command.env("SHADER_CACHE_DIR", scratch.path().join("cache")).env_remove("SHADER_CACHE");
        command.env("SHADER_TOOLCHAIN_DIR", toolchain()).env_remove("SHADER_REMOTE_CACHE");
        measure::once(command)
    };
    Ok([build()?, build()?])
}

/// Its outputs are named by file name alone, so some overwrite others.
fn glslc<'a>(bench: &Bench, out: &Path, names: impl IntoIterator<Item = &'a String>) -> Command {
    let mut command = Command::new(env::var_os("SHADER_GLSLC").unwrap_or("glslc".into()));
    command.current_dir(out).args(["-c", "--target-env=vulkan1.2"]);
    command.args(names.into_iter().map(|name| bench.shaders.folder.join(name)));
    command
}

/// One `glslc` for each core.
pub fn batched_glslc(bench: &Bench) -> Result<Sample> {
    let (out, names) = (tempfile::tempdir()?, &bench.shaders.names);
    let batch = |core| glslc(bench, out.path(), names.iter().skip(core).step_by(cores()));
    measure::together((0..cores().min(names.len())).map(batch))
}

/// One `glslc` for each file, as many at a time as there are cores.
fn glslc_per_file(bench: &Bench) -> Result<Sample> {
    let out = tempfile::tempdir()?;
    let mut total = Sample::default();
    for names in bench.shaders.names.chunks(cores()) {
        let round = measure::together(names.iter().map(|name| glslc(bench, out.path(), [name])))?;
        total.seconds += round.seconds;
        total.peak_mib = total.peak_mib.max(round.peak_mib);
    }
    Ok(total)
}

/// Gives `glslc`'s time, for other rows to compare with.
pub fn cold_and_warm(bench: &Bench) -> Result<Option<Sample>> {
    let program = program(&["glslang"])?;
    let (mut cold, mut warm, mut peer) = (Vec::new(), Vec::new(), Vec::new());
    // In turns, so that a change in the machine's speed falls on both.
    for run in 0..RUNS {
        let [first, second] = build_twice(&program, &bench.shaders.folder)?;
        cold.push(first);
        warm.push(second);
        match batched_glslc(bench) {
            Ok(sample) => peer.push(sample),
            Err(error) if run == 0 => eprintln!("no figures for glslc: {error}"),
            Err(_) => {}
        }
    }
    let peer = (!peer.is_empty()).then(|| measure::median(peer));
    let (what, cold) = ("`cargo shader build`, empty cache", measure::median(cold));
    print_row(what, cold, "batched `glslc`", peer);
    print_row(what, cold, "one `glslc` per file", glslc_per_file(bench).ok());
    print_row("`cargo shader build`, all cached", measure::median(warm), "batched `glslc`", peer);
    Ok(peer)
}

pub fn ten_times(bench: &Bench) -> Result {
    let program = program(&["glslang"])?;
    let many = bench.scratch.path().join("many");
    for copy in 0..10 {
        let shaders = Shaders::copy(&bench.shaders.folder, &many.join(format!("copy{copy}")))?;
        // Each copy has SPIR-V of its own, so that nothing is shared by content.
        for name in &shaders.names {
            let path = shaders.folder.join(name);
            fs::write(
                &path,
                [
                    fs::read(&path)?,
                    format!("\nlayout(constant_id = 999) const int COPY = {copy};\n").into(),
                ]
                .concat(),
            )?;
        }
    }
    let runs = (0..3)
        .map(|_| Ok((build_twice(&program, &many)?, build_twice(&program, &bench.shaders.folder)?)))
        .collect::<Result<Vec<_>>>()?;
    for (index, what) in
        ["10 × the shaders, empty cache", "10 × the shaders, all cached"].into_iter().enumerate()
    {
        let (ten, one) = runs.iter().map(|(ten, one)| (ten[index], one[index])).unzip();
        print_row(what, measure::median(ten), "1 × the shaders", Some(measure::median(one)));
    }
    Ok(())
}
