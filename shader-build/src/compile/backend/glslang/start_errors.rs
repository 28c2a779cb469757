//! The errors of a worker that does not start, for which no shader is to blame.

use std::io;

use shader_worker::{InstallError, Part};

use crate::model::Diagnostic;

const CANNOT_START: &str = "cannot start the bundled compiler: ";
const CANNOT_USE: &str = "cannot use the shared ";

pub(super) fn is_one(error: &Diagnostic) -> bool {
    [CANNOT_START, CANNOT_USE].iter().any(|start| error.message().starts_with(start))
}

/// The lines of `error` after its first are what the worker printed.
pub(super) fn cannot_start(error: &io::Error, is_shared: bool) -> Diagnostic {
    let text = error.to_string();
    let Some((cause, printed)) = text.split_once('\n') else {
        let variable = if is_shared { "SHADER_TOOLCHAIN_DIR" } else { "SHADER_CACHE_DIR" };
        return Diagnostic::error(format!("{CANNOT_START}{text}"))
            .with_help(format!("set {variable} to a writable folder from which programs may run"));
    };
    let error = Diagnostic::error(format!("{CANNOT_START}{cause}")).with_help(if is_shared {
        "it may have been built on another system: `cargo shader toolchain clean` has it built here"
    } else {
        "it is a program of its own: look for a missing system library, or a limit on processes"
    });
    printed.lines().fold(error, |error, line| error.with_note(format!("it printed: {line}")))
}

pub(crate) fn cannot_install(part: Part, failure: InstallError) -> Diagnostic {
    let error = Diagnostic::error(format!("{CANNOT_USE}{}: {}", part.name(), failure.cause));
    let error = failure.notes.into_iter().fold(error, Diagnostic::with_note);
    if failure.is_pending {
        return error
            .with_help("when it is ready, edit this call or rebuild the editor's proc macros");
    }
    let features = match part {
        Part::Glslang => "the `glsl` or `hlsl` feature",
        Part::SpirvTools => "the `hlsl` or `optimize` feature",
        Part::SpirvCross => "the `spirv-cross` feature",
    };
    error.with_help(format!(
        "there are two other ways:\n\
         - `compiler = \"bundled\"` with {features} builds it inside the project, which needs no home folder, \
         and no network after `cargo vendor`\n\
         - results from `cargo shader vendor`, or an installed compiler such as `compiler = \"glslc\"`, \
         need no C++ compiler"
    ))
}
