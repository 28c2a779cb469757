//! The build script, which doubles as the worker program.
//!
//! Stable Cargo cannot depend on a binary. But a build script is one, is built for the host, and
//! links its build dependencies into nothing of the user's. So it copies itself to `OUT_DIR`, and
//! the library embeds that copy and runs it with `SERVE`.

#[cfg(feature = "glslang")]
mod glslang;
#[cfg(feature = "spirv-tools")]
mod legalize;
mod memory;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/protocol.rs"]
mod protocol;
#[cfg(feature = "glslang")]
mod resources;
mod serve;
#[cfg(feature = "spirv-tools")]
mod tools;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/wire.rs"]
mod wire;

use std::path::PathBuf;
use std::{env, fs, io};

/// glslang-sys builds no C++ on docs.rs, so nothing may refer to it there.
#[cfg(any(feature = "glslang", feature = "spirv-tools"))]
const HAS_COMPILERS: bool = option_env!("DOCS_RS").is_none();
#[cfg(not(any(feature = "glslang", feature = "spirv-tools")))]
const HAS_COMPILERS: bool = false;

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [mode, memory_mib] if mode == protocol::SERVE => {
            serve::serve(memory_mib.parse().map_err(io::Error::other)?)
        }
        _ => embed_self(),
    }
}

fn embed_self() -> io::Result<()> {
    let program = if HAS_COMPILERS { fs::read(env::current_exe()?)? } else { Vec::new() };
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out_dir.join("worker"), &program)?;
    // It only names the file, which is compared whole before it runs, so a quick hash will do.
    let digest = program.as_chunks().0.iter().fold(program.len() as u64, |digest, word| {
        (digest.rotate_left(23) ^ u64::from_le_bytes(*word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    println!("cargo::rustc-env=WORKER_DIGEST={digest:016x}");
    println!("cargo::rustc-env=WORKER_SOURCE={:016x}", source_digest());
    println!("cargo::rerun-if-changed=server");
    Ok(())
}

/// Identifies what the worker does, whatever its features and optimisation level.
fn source_digest() -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    // The manifest pins the compilers' versions; glslang's own version macro is out of date.
    let manifest = include_str!("../Cargo.toml");
    [
        manifest,
        include_str!("glslang.rs"),
        include_str!("legalize.rs"),
        include_str!("resources.rs"),
        include_str!("tools.rs"),
    ]
    .hash(&mut hasher);
    hasher.finish()
}
