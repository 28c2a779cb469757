//! Does with a module what wgpu would, for each back end, and reports what would go wrong.

mod browser;
mod capabilities;
mod finding;
mod mend;
mod native;
mod read;
mod uniformity;
mod walk;
mod webgl;
mod wgsl;

use std::cell::OnceCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{fs, io, thread};

use naga::front::spv::{SUPPORTED_CAPABILITIES, SUPPORTED_EXTENSIONS};

use crate::findings::{Finding, NagaReport, NagaTask, WGSL};
use crate::protocol::{Reply, Status};
use finding::SIMPLIFY;
pub use {finding::Checked, read::ValidModule, wgsl::Translation};
#[cfg(feature = "wgsl")]
pub use {finding::all_clear, walk::operands, walk::statements, wgsl::directives};

/// naga recurses into nested blocks, and is not optimised in a build script.
const STACK_BYTES: usize = 256 << 20;

/// Gives the library the lists of what naga reads, so that it need not link naga.
pub fn write_lists(out_dir: &Path) -> io::Result<()> {
    let capabilities = Vec::from_iter(SUPPORTED_CAPABILITIES.iter().map(|it| *it as u32));
    fs::write(out_dir.join("naga_capabilities.rs"), format!("&{capabilities:?}"))?;
    fs::write(out_dir.join("naga_extensions.rs"), format!("&{SUPPORTED_EXTENSIONS:?}"))
}

pub fn run(task: &NagaTask) -> Reply {
    let report = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, || report(task)).ok()?.join().ok()
    });
    match report {
        Some(report) => Reply { status: Status::Done, log: String::new(), output: report.encode() },
        None => crate::serve::rejected("no thread could be started for naga".into()),
    }
}

fn report(task: &NagaTask) -> NagaReport {
    let mut report = NagaReport::default();
    let read = || match task.wgsl.is_empty() {
        true => read::spirv(&task.spirv),
        false => ValidModule::from_wgsl(&task.wgsl),
    };
    let shader = match without_panics(read) {
        Ok(shader) => shader,
        Err(findings) => return NagaReport { findings, ..report },
    };
    let translation = OnceCell::new();
    let translate = || {
        let result = translation.get_or_init(|| without_panics(|| for_browsers(task, &shader)));
        result.as_ref().map_err(Vec::clone)
    };
    for backend in &task.backends {
        let result = without_panics(|| {
            capabilities::check(&shader.module, backend)?;
            match backend.as_str() {
                "vulkan" => native::vulkan(&shader),
                "metal" => native::metal(&shader),
                "dx12" => native::dx12(&shader),
                "webgl2" => {
                    let translation = translate()?;
                    browser::check(&translation.source)?;
                    #[cfg(feature = "wgsl")]
                    if !task.wgsl.is_empty() {
                        crate::wgsl::web::check_sizes(&translation.shader.module)?;
                    }
                    webgl::check(&translation.shader)
                }
                _ => {
                    let translation = translate()?;
                    browser::check(&translation.source)?;
                    if backend == WGSL {
                        let entry_points = translation.shader.module.entry_points.iter();
                        report.entry_points = entry_points.map(|it| it.name.clone()).collect();
                        report.wgsl.clone_from(&translation.text);
                    }
                    Ok(())
                }
            }
        });
        let findings = result.err().into_iter().flatten();
        report.findings.extend(findings.map(|it| Finding { backend: backend.clone(), ..it }));
    }
    report
}

fn for_browsers(task: &NagaTask, shader: &ValidModule) -> Checked<Translation> {
    match &task.wgsl {
        #[cfg(feature = "wgsl")]
        text if !text.is_empty() => crate::wgsl::web::translate(text),
        _ => wgsl::translate(shader),
    }
}

/// Makes a finding of a panic: naga has many for odd input.
fn without_panics<T>(work: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_panic(work)
        .map_err(|it| Finding::new("would crash on this shader", SIMPLIFY).quoting(&it))?
}

/// The error is the panic's message.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    // Nobody reads this process's errors, and a backtrace takes seconds.
    panic::set_hook(Box::new(|_| {}));
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given").into()
    })
}
