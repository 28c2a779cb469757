//! The build script, which doubles as the worker program.
//!
//! Stable Cargo cannot depend on a binary. But a build script is one, is built for the host, and
//! links its build dependencies into nothing of the user's. So it copies itself to `OUT_DIR`, and
//! the library embeds that copy and runs it with `SERVE`. A shared compiler is the same program,
//! built as a package of its own by `src/toolchain`.

#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/cross.rs"]
mod cross;
#[cfg(feature = "spirv-tools")]
mod debug_info;
mod embed;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/findings.rs"]
mod findings;
#[cfg(feature = "glslang")]
mod glslang;
#[cfg(feature = "spirv-tools")]
mod legalize;
mod memory;
#[cfg(feature = "naga")]
mod naga;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/protocol.rs"]
mod protocol;
#[cfg(feature = "glslang")]
mod resources;
mod serve;
#[cfg(feature = "spirv-cross")]
mod spirv_cross;
#[cfg(feature = "spirv-tools")]
mod tools;
#[cfg(feature = "wgsl")]
mod wgsl;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/wgsl_task.rs"]
mod wgsl_task;
#[cfg(feature = "wgsl")]
#[path = "../src/wgsl_text.rs"]
mod wgsl_text;
#[allow(dead_code, reason = "the parent's side uses the rest")]
#[path = "../src/wire.rs"]
mod wire;

use std::{env, io};

/// glslang-sys builds no C++ on docs.rs, so nothing may refer to it there.
const HAS_COMPILERS: bool = option_env!("DOCS_RS").is_none()
    && cfg!(any(
        feature = "glslang",
        feature = "naga",
        feature = "spirv-cross",
        feature = "spirv-tools"
    ));

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [mode, memory_mib] if mode == protocol::SERVE => {
            serve::serve(memory_mib.parse().map_err(io::Error::other)?)
        }
        _ => embed::run(),
    }
}
