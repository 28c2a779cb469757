//! What the program does as a build script: it leaves a copy of itself for the library to embed.

use std::path::PathBuf;
use std::{env, fs, io};

#[path = "../src/toolchain/sources.rs"]
mod shared;

pub fn run() -> io::Result<()> {
    let program = if crate::HAS_COMPILERS { fs::read(env::current_exe()?)? } else { Vec::new() };
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out_dir.join("worker"), &program)?;
    #[cfg(feature = "naga")]
    crate::naga::write_lists(&out_dir)?;
    announce("WORKER_DIGEST", &program);
    // The manifest pins the compilers' versions; glslang's own version macro is out of date.
    // Packaging rewrites it, and a prebuilt command must have the keys of the published crates.
    let manifest = fs::read("Cargo.toml.orig").or_else(|_| fs::read("Cargo.toml"))?;
    announce("WORKER_SOURCE", &[manifest, BEHAVIOUR.join("\0").into()].concat());
    let shared: Vec<_> = shared::FILES.iter().map(|(_, text)| *text).collect();
    announce("SHARED_SOURCE", shared.join("\0").as_bytes());
    println!("cargo::rustc-env=OWN_TRIPLE={}", env::var("TARGET").unwrap_or_default());
    println!("cargo::rerun-if-changed=server\ncargo::rerun-if-changed=Cargo.toml");
    Ok(())
}

/// Gives the library the digest of `content`, in a variable.
fn announce(variable: &str, content: &[u8]) {
    println!("cargo::rustc-env={variable}={}", &blake3::hash(content).to_hex()[..16]);
}

/// What decides the worker's results, whatever its features and optimisation level.
const BEHAVIOUR: &[&str] = &[
    include_str!("../shared/manifest.toml"),
    include_str!("glslang.rs"),
    include_str!("legalize.rs"),
    include_str!("naga/browser.rs"),
    include_str!("naga/capabilities.rs"),
    include_str!("naga/finding.rs"),
    include_str!("naga/mend.rs"),
    include_str!("naga/mod.rs"),
    include_str!("naga/native.rs"),
    include_str!("naga/read.rs"),
    include_str!("naga/uniformity.rs"),
    include_str!("naga/walk.rs"),
    include_str!("naga/webgl.rs"),
    include_str!("naga/wgsl.rs"),
    include_str!("resources.rs"),
    include_str!("spirv_cross.rs"),
    include_str!("tools.rs"),
    include_str!("wgsl/alignments.rs"),
    include_str!("wgsl/constants.rs"),
    include_str!("wgsl/fault.rs"),
    include_str!("wgsl/link.rs"),
    include_str!("wgsl/literals.rs"),
    include_str!("wgsl/mangling.rs"),
    include_str!("wgsl/mend.rs"),
    include_str!("wgsl/mod.rs"),
    include_str!("wgsl/overrides.rs"),
    include_str!("wgsl/places.rs"),
    include_str!("wgsl/resources.rs"),
    include_str!("wgsl/shipped.rs"),
    include_str!("wgsl/specialize.rs"),
    include_str!("wgsl/spliced.rs"),
    include_str!("wgsl/web.rs"),
    include_str!("wgsl/wording.rs"),
    include_str!("wgsl/workgroup_types.rs"),
    include_str!("wgsl/write.rs"),
    include_str!("../src/wgsl_text.rs"),
];
