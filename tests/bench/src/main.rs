//! Measures shader-build beside the peers that are installed. `docs/performance.md` gives the method.
//!
//! `cargo run -p shader-bench -- [FOLDER] [--only command,script,edit,macro,first,wgsl,scale,growth,start]`

mod command;
mod crates;
mod growth;
mod measure;
mod shaders;
mod start;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use measure::Sample;
use shaders::Shaders;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 8] = ["command", "script", "edit", "macro", "first", "wgsl", "scale", "growth"];

/// It takes longer than all the others together, so it runs only when it is named.
const START: &str = "start";

/// What the parts of the benchmark share.
struct Bench {
    scratch: tempfile::TempDir,
    shaders: Shaders,
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result {
    let (mut folder, mut parts) = (None, PARTS.map(String::from).to_vec());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--only" => {
                parts = arguments.next().unwrap_or_default().split(',').map(String::from).collect()
            }
            _ => folder = Some(PathBuf::from(argument)),
        }
    }
    let is_known = |part: &str| PARTS.contains(&part) || part == START || growth::has_part(part);
    if let Some(unknown) = parts.iter().find(|part| !is_known(part)) {
        return Err(format!(
            "there is no part `{unknown}`: the parts are {}, {START}",
            PARTS.join(", ")
        )
        .into());
    }
    let wants = |part: &str| parts.iter().any(|wanted| wanted == part);

    if parts.iter().any(|part| growth::has_part(part)) {
        growth::run(&wants)?;
    }
    if parts.iter().all(|part| growth::has_part(part)) {
        return Ok(());
    }

    let scratch = tempfile::tempdir()?;
    // A copy, since some parts edit it.
    let copy = scratch.path().join("shaders");
    let shaders =
        folder.map_or_else(|| Shaders::invent(&copy), |folder| Shaders::copy(&folder, &copy))?;
    let bench = Bench { scratch, shaders };
    println!("{} shaders, {} cores\n", bench.shaders.names.len(), cores());
    println!(
        "| What | Time | Peak memory | Peer | Its time | Its memory | Ratio |\n| --- | --- | --- | --- | --- | --- | --- |"
    );

    let glslc = if wants("command") { command::cold_and_warm(&bench)? } else { None };
    if wants("script") {
        crates::warm_script(&bench, glslc.or_else(|| command::batched_glslc(&bench).ok()))?;
    }
    if wants("edit") || wants("macro") {
        let peer = crates::vulkano_shaders(&bench)
            .inspect_err(|error| eprintln!("no figures for vulkano-shaders: {error}"))
            .ok();
        if wants("edit") {
            crates::edit_shader(&bench, peer.as_ref())?;
        }
        if wants("macro") {
            crates::edit_rust(&bench, peer.as_ref())?;
        }
    }
    if wants("first") {
        crates::first_check(&bench)?;
    }
    if wants("wgsl") {
        crates::first_check_of_wgsl(&bench)?;
    }
    if wants("scale") {
        command::ten_times(&bench)?;
    }
    if wants(START) {
        start::template()?;
    }
    Ok(())
}

fn print_row(what: &str, ours: Sample, peer_name: &str, peer: Option<Sample>) {
    let cells = |sample: Sample| format!("{:.3} s | {} MiB", sample.seconds, sample.peak_mib);
    let peer = peer.map_or("not run | |".into(), |peer| {
        format!("{} | {:.3}", cells(peer), ours.seconds / peer.seconds)
    });
    println!("| {what} | {} | {peer_name} | {peer} |", cells(ours));
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is tests/bench")
}

/// The shared compilers, which are kept from one run of the benchmark to the next.
fn toolchain() -> PathBuf {
    checkout().join("target/bench/toolchain")
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
