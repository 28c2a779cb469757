//! Has naga read a module and write it for each back end, in a worker: it may panic, and a program
//! that reloads shaders may be built to abort on a panic.

use std::sync::Once;
use std::{panic, thread};

use shader_worker::{Header, NagaReport, NagaTask, Request};

use super::findings;
use crate::compile::backend::glslang::Pool;
use crate::model::Diagnostic;
use crate::plan::Job;

const THREAD: &str = "shader-build rewrites";
/// The rewrites recurse into nested types, and are not optimised in a build script.
const STACK_BYTES: usize = 256 << 20;

/// Runs our own rewrites on a large stack, and makes an error of a panic on a malformed module.
pub fn guarded<T: Send>(
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if thread::current().name() != Some(THREAD) {
                previous(info);
            }
        }));
    });
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        thread.join().map_err(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text =
                text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
            Diagnostic::error("this module cannot be rewritten for wgpu")
                .with_note(text)
                .with_help("see whether it is valid SPIR-V, with `spirv-val`")
        })?
    })
}

/// Fails if wgpu refuses the module on every device. What only some `backends` lack is in the report.
pub fn with_naga(
    pool: &Pool,
    job: &Job,
    words: &[u32],
    backends: &[&str],
) -> Result<NagaReport, Vec<Diagnostic>> {
    run(
        pool,
        job,
        NagaTask { spirv: bytemuck::cast_slice(words).to_vec(), ..Default::default() },
        backends,
    )
}

/// The same for WGSL.
#[cfg(feature = "wgsl")]
pub fn text_with_naga(
    pool: &Pool,
    job: &Job,
    text: &str,
    backends: &[&str],
) -> Result<NagaReport, Vec<Diagnostic>> {
    run(pool, job, NagaTask { wgsl: text.into(), ..Default::default() }, backends)
}

fn run(
    pool: &Pool,
    job: &Job,
    task: NagaTask,
    backends: &[&str],
) -> Result<NagaReport, Vec<Diagnostic>> {
    let backends = backends.iter().map(|&backend| backend.into()).collect();
    let request = Request::Naga(NagaTask { backends, ..task });
    let reply = pool.call(&request, None, job, &mut |_, _| Header::default());
    let reply = reply.map_err(|error| match Pool::is_start_failure(&error) {
        true => error,
        false => error.with_note("that was in naga, wgpu's shader translator"),
    })?;
    let report = NagaReport::decode(&reply.output).ok_or_else(|| Diagnostic::error(reply.log))?;
    if report.findings.iter().any(|finding| finding.backend.is_empty()) {
        return Err(findings::errors(&report.findings, job));
    }
    Ok(report)
}
