//! The compilers that a user installs: `glslc`, `dxc` and `slangc`.
//!
//! Each runs once per job, in a private folder that holds copies of the sources as we loaded them.

mod arguments;
mod find;
mod imports;
pub(crate) mod messages;
mod output;
mod process;
mod staging;

use std::sync::atomic::AtomicBool;

use self::arguments::{DEPENDENCIES, OUTPUT, PRESERVE_BINDINGS, PRESERVE_PARAMS, Step};
use self::find::Programs;
use self::process::Finished;
use self::staging::Staged;
use super::{Invocation, Raw, glslang_log, no_entry_point};
use crate::options::{Choice, CompileOptions};
use crate::source::{Includes, Inputs};
use crate::{Compiler, Diagnostic, spirv};

/// How each compiler says it. For HLSL glslc only warns, and writes a module that does nothing.
const NO_ENTRY_POINT: &[&str] = &[
    "Entry point not found",
    "Missing entry point",
    "missing entry point definition",
    "no function found matching entry point",
];

#[derive(Default)]
pub(super) struct Installed {
    programs: Programs,
    /// Set to kill the compilers that are running.
    stop: AtomicBool,
}

impl Installed {
    /// Finds the job's compiler and names its exact version.
    pub fn identity(
        &self,
        options: &CompileOptions,
        inputs: &mut Inputs,
    ) -> Result<String, Diagnostic> {
        arguments::check(options)?;
        let program = find::program(options.compiler, inputs)?;
        Ok(format!(
            " {} {}",
            options.compiler.word(),
            self.programs.version(options.compiler, &program, &self.stop)?
        ))
    }

    pub fn preprocess(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        let staged = Staged::new(
            invocation.job.options.compiler,
            invocation.job.options.language,
            includes,
        )?;
        preprocess(invocation, &staged, &self.stop)
    }

    pub fn compile(
        &self,
        invocation: &Invocation,
        includes: &mut Includes,
    ) -> Result<Raw, Vec<Diagnostic>> {
        let (job, name) = (invocation.job, invocation.job.options.compiler.word());
        let staged = Staged::new(job.options.compiler, job.options.language, includes)?;
        let (_, warnings) = run(invocation, &staged, Step::Compile, &self.stop)?;
        // DXC lists its inputs only instead of compiling. It has no `import`, so staging sees them all.
        if job.options.compiler != Compiler::Dxc {
            staged.check_dependencies(&String::from_utf8_lossy(
                &staged.folder.read(name, DEPENDENCIES)?,
            ))?;
        }
        let words = spirv::words_from_bytes(&staged.folder.read(name, OUTPUT)?)?;
        let words = output::finish(&words, job, &staged)?;
        let preprocessed = invocation
            .wants_preprocessed
            .then(|| preprocess(invocation, &staged, &self.stop))
            .transpose()?;
        Ok(Raw { words, preprocessed, warnings })
    }

    #[cfg(feature = "watch")]
    pub fn shut_down(&self) {
        self.stop.store(true, std::sync::atomic::Ordering::Relaxed);
    }
}

fn preprocess(
    invocation: &Invocation,
    staged: &Staged,
    stop: &AtomicBool,
) -> Result<String, Vec<Diagnostic>> {
    let (finished, _) = run(invocation, staged, Step::Preprocess, stop)?;
    Ok(match invocation.job.options.compiler {
        Compiler::Dxc => {
            String::from_utf8_lossy(&staged.folder.read("dxc", arguments::PREPROCESSED)?)
                .into_owned()
        }
        _ => finished.stdout,
    })
}

/// Runs the compiler to a good end, and gives its warnings.
fn run(
    invocation: &Invocation,
    staged: &Staged,
    step: Step,
    stop: &AtomicBool,
) -> Result<(Finished, Vec<Diagnostic>), Vec<Diagnostic>> {
    let job = invocation.job;
    let (compiler, name) = (job.options.compiler, job.options.compiler.word());
    let program = find::program(compiler, &mut Inputs::default())?;
    let mut arguments = arguments::of(invocation, staged, step)?;
    let run = |arguments: &[String]| {
        process::run(name, &program, arguments, &staged.folder, job.time_limit(), stop)
    };
    let mut finished = run(&arguments)?;
    // A module without its unused resources is better than none.
    if let Some(option) = option_to_do_without(compiler, &finished) {
        arguments.retain(|argument| argument != option);
        finished = run(&arguments)?;
    }

    let log = if step == Step::Compile {
        format!("{}\n{}", finished.stderr, finished.stdout)
    } else {
        finished.stderr.clone()
    };
    let mut messages = staged.explain(messages::parse(&job.options, &log));
    // After a syntax error, a missing entry point is only an echo.
    let first = messages.iter().find(|message| message.is_error() && message.line().is_some());
    let says_so =
        |message: &Diagnostic| NO_ENTRY_POINT.iter().any(|text| message.message().contains(text));
    if first.map_or(messages.iter().any(says_so), says_so) {
        return Err(no_entry_point(job).into());
    }
    let has_error = messages.iter().any(Diagnostic::is_error);
    if finished.status.success() && !has_error {
        return Ok((finished, messages));
    }
    let crashed = finished.status.code().is_none() || (!has_error && is_fault(&finished));
    if crashed || !has_error {
        let what = if crashed { "crashed on" } else { "refused" };
        let mut error = Diagnostic::error(format!("{name} {what} this file"))
            .with_note(format!("it ended with {}", finished.status));
        if !has_error && !log.trim().is_empty() {
            error = error.with_note(glslang_log::shorten(&staged.restore_names(log.trim())));
        }
        messages.push(error);
    }
    Err(messages)
}

/// Windows reports a fault as a negative status, and a shell in between as one above 128.
fn is_fault(finished: &Finished) -> bool {
    finished.status.code().is_none_or(|code| !matches!(code, -1..=128 | 255))
}

fn option_to_do_without(compiler: Compiler, finished: &Finished) -> Option<&'static str> {
    match compiler {
        Compiler::Glslc => finished
            .stderr
            .contains(&format!("unknown argument: '{PRESERVE_BINDINGS}'"))
            .then_some(PRESERVE_BINDINGS),
        Compiler::Slangc => is_fault(finished).then_some(PRESERVE_PARAMS),
        _ => None,
    }
}
