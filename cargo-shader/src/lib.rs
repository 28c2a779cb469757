//! The `cargo shader` command: install it, and run `cargo shader --help`.
//!
//! This library has no API. To build shaders from Rust, use `shader-build`.

mod arguments;
mod build;
mod cache;
mod console;
#[cfg(feature = "lsp")]
mod lsp;
mod macro_calls;
mod new;
mod reflect;
#[doc(hidden)]
pub mod report;
mod team;
mod toolchain;
mod vendor;
mod watch;
mod work;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use shader_build::Diagnostic;

/// Why a command did not succeed.
enum Failure {
    /// Shaders or settings are wrong. Empty if that has been reported.
    Errors(Vec<Diagnostic>),
    /// The command was called wrongly.
    WrongCall(Vec<Diagnostic>),
}

impl<T: Into<Vec<Diagnostic>>> From<T> for Failure {
    fn from(errors: T) -> Self {
        Self::Errors(errors.into())
    }
}

fn wrong_call(message: impl Into<String>) -> Failure {
    Failure::WrongCall(vec![Diagnostic::error(message)])
}

/// Public only so that the binary and the tests' copy of it can call it.
#[doc(hidden)]
pub fn __main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    // Cargo passes the name under which it was called.
    if words.get(1).is_some_and(|word| word == "shader") {
        words.remove(1);
    }
    let arguments = Arguments::parse_from(words);
    let console = std::sync::Arc::new(console::Console::new(&arguments));
    let result = match &arguments.command {
        Command::Build { shaders, out, shard } => {
            build::run(shaders, out.as_deref(), *shard, &console)
        }
        Command::Check { shaders, .. } => build::run(shaders, None, None, &console),
        Command::Reflect { file, flags, json } => reflect::run(file, flags, *json, &console),
        Command::Watch { shaders, out, json, poll, serving } => {
            watch::run(shaders, out.as_deref(), *json, *poll, serving, &console)
        }
        #[cfg(feature = "lsp")]
        Command::Lsp { .. } => lsp::run(&console),
        #[cfg(not(feature = "lsp"))]
        Command::Lsp { .. } => {
            Err(wrong_call("this needs the `lsp` feature: install the command again with it"))
        }
        Command::Vendor { packages, jobs, check, force } => {
            vendor::run(packages, *jobs, *check, *force, &console)
        }
        Command::Cache { action, json } => cache::run(*action, *json),
        Command::Toolchain { action, json } => toolchain::run(action.as_ref(), *json, &console),
        Command::New { name, template, origin } => new::run(name, *template, origin, &console),
    };
    let (status, errors) = match result {
        Ok(()) => (0, Vec::new()),
        Err(Failure::Errors(errors)) => (1, errors),
        Err(Failure::WrongCall(errors)) => (2, errors),
    };
    console.report(&errors);
    console.finish(status == 0);
    ExitCode::from(status)
}
