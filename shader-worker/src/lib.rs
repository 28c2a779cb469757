//! The compilers that [shader-build](https://docs.rs/shader-build) bundles, served from a process
//! of their own so that a crash cannot take down rustc, an editor or a running game.
//!
//! This crate is a part of `shader-build` and has no stable API.

mod client;
mod cross;
mod executable;
mod findings;
mod protocol;
mod temporary;
mod tether;
mod toolchain;
mod wgsl_task;
#[doc(hidden)]
pub mod wgsl_text;
mod windows;
mod wire;

#[doc(hidden)]
pub use {
    client::{Failure, Limits, Worker},
    cross::{Cross, Crossed},
    executable::Executable,
    findings::{Finding, NagaReport, NagaTask, PUSH_GROUP, WGSL},
    protocol::{Header, Input, Reply, Request, Status, Tools},
    temporary::{private_folder, write_atomically},
    tether::Tether,
    toolchain::{Event, InstallError, Installed, Jobs, Part, Toolchain},
    wgsl_task::{Remark, WgslConstant, WgslGoal, WgslReport, WgslTask},
    windows::{hide_console, retry_on_sharing_violation},
};

/// Changes whenever the same request could give another result.
#[doc(hidden)]
pub const IDENTITY: &str = env!("WORKER_SOURCE");

/// The numbers of the SPIR-V capabilities that naga reads.
#[cfg(feature = "naga")]
#[doc(hidden)]
pub const NAGA_CAPABILITIES: &[u32] = include!(concat!(env!("OUT_DIR"), "/naga_capabilities.rs"));

/// The SPIR-V extensions that naga reads.
#[cfg(feature = "naga")]
#[doc(hidden)]
pub const NAGA_EXTENSIONS: &[&str] = include!(concat!(env!("OUT_DIR"), "/naga_extensions.rs"));
