//! Keeps worker processes warm, and replaces those that die.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use shader_worker::{
    Event, Executable, Failure, Header, Jobs, Limits, Part, Reply, Request, Toolchain, Worker,
};

use super::start_errors::{self, cannot_install, cannot_start};

use crate::compile::backend::contract::{AFTER_A_CRASH, SymbolTable, stopped, timed_out};
use crate::model::Diagnostic;
use crate::plan::Job;
use crate::support::{limits, lock};

/// glslang leaks on some errors, so a worker that serves a long session is retired now and then.
const CALLS_PER_WORKER: u32 = 4000;

pub(crate) struct Pool {
    embedded: Executable,
    /// Has the parts that the embedded worker lacks. The driver lets only jobs that may share get here.
    pub toolchain: Toolchain,
    state: Mutex<Workers>,
}

#[derive(Default)]
struct Workers {
    idle: Vec<WarmWorker>,
    /// How to kill each worker that is in a call.
    busy: HashMap<ThreadId, Box<dyn Fn() + Send>>,
    shut_down: bool,
}

struct WarmWorker {
    worker: Worker,
    /// The shared compiler that it is. `None` for the embedded worker.
    part: Option<Part>,
    tables: Vec<SymbolTable>,
    calls: u32,
    last_used_by: ThreadId,
}

impl Pool {
    pub fn new(workers_folder: Option<PathBuf>, jobs: Jobs) -> Self {
        // Cargo shows what a macro prints at once.
        let print = |event| {
            if let Event::Started(line) | Event::Finished(line) = event {
                _ = writeln!(io::stderr(), "shader-build: {line}");
            }
        };
        let toolchain = Toolchain::from_env(jobs, Box::new(print));
        Self { embedded: Executable::new(workers_folder), toolchain, state: Mutex::default() }
    }

    /// Sends a request to an idle worker, by choice one that has made `table` already.
    pub fn call(
        &self,
        request: &Request,
        table: Option<&SymbolTable>,
        job: &Job,
        include: &mut dyn FnMut(&str, u32) -> Header,
    ) -> Result<Reply, Diagnostic> {
        let (thread, time_limit) = (thread::current().id(), job.time_limit());
        let part = Part::for_request(request).filter(|part| !part.is_embedded());
        // Only a worker with glslang makes tables.
        let table = table.filter(|_| part == Some(Part::Glslang).filter(|it| !it.is_embedded()));
        let mut warm = self.take(part, table, thread)?;
        warm.last_used_by = thread;
        {
            let mut state = lock(&self.state);
            if state.shut_down {
                return Err(stopped());
            }
            state.busy.insert(thread, Box::new(warm.worker.killer()));
        }
        let reply = warm.worker.call(request, time_limit, include);
        let mut state = lock(&self.state);
        state.busy.remove(&thread);
        warm.calls += 1;
        if reply.is_ok() && warm.calls < CALLS_PER_WORKER && !state.shut_down {
            warm.tables.extend(table.filter(|table| !warm.tables.contains(table)).cloned());
            state.idle.push(warm);
        }
        reply.map_err(|failure| describe(&failure, time_limit))
    }

    fn take(
        &self,
        part: Option<Part>,
        table: Option<&SymbolTable>,
        thread: ThreadId,
    ) -> Result<WarmWorker, Diagnostic> {
        let mut state = lock(&self.state);
        state.idle.retain(|warm| warm.worker.is_alive());
        // Another thread's worker may be idle only between two of its jobs.
        let fit = |warm: &WarmWorker| {
            (table.is_some_and(|table| warm.tables.contains(table)), warm.last_used_by == thread)
        };
        let able = (0..state.idle.len()).filter(|index| state.idle[*index].part == part);
        if let Some(index) = able.max_by_key(|index| fit(&state.idle[*index])) {
            return Ok(state.idle.remove(index));
        }
        drop(state);
        let limits = Limits { memory_mib: limits::worker_memory_mib() };
        let started = match part {
            Some(part) => {
                self.toolchain.spawn(part, limits).map_err(|it| cannot_install(part, it))?
            }
            None => self.embedded.spawn(limits),
        };
        let worker = started.map_err(|error| cannot_start(&error, part.is_some()))?;
        Ok(WarmWorker { worker, part, tables: Vec::new(), calls: 0, last_used_by: thread })
    }

    /// Whether `error` says that no worker starts, for which no shader is to blame.
    pub fn is_start_failure(error: &Diagnostic) -> bool {
        start_errors::is_one(error)
    }

    /// Fails after a shut-down, so that a long queue ends without starting a compiler for each job.
    pub fn check_running(&self) -> Result<(), Diagnostic> {
        if lock(&self.state).shut_down { Err(stopped()) } else { Ok(()) }
    }

    #[cfg(feature = "watch")]
    pub fn is_warm(&self, table: &SymbolTable) -> bool {
        let state = lock(&self.state);
        state.idle.iter().any(|warm| warm.tables.contains(table) && warm.worker.is_alive())
    }

    #[cfg(feature = "watch")]
    pub fn shut_down(&self) {
        self.toolchain.stop();
        let mut state = lock(&self.state);
        state.shut_down = true;
        state.idle.clear();
        state.busy.values().for_each(|kill| kill());
    }
}

fn describe(failure: &Failure, time_limit: Duration) -> Diagnostic {
    match failure {
        Failure::TimedOut => timed_out("the compiler", time_limit),
        Failure::OutOfMemory => Diagnostic::error(format!(
            "the compiler took more than {} MiB of memory on this file",
            limits::worker_memory_mib()
        ))
        .with_help("look for a macro that grows without bound, or raise SHADER_MEMORY_LIMIT_MB"),
        Failure::Crashed(status) => {
            let error =
                Diagnostic::error("the compiler crashed on this file").with_help(AFTER_A_CRASH);
            status
                .iter()
                .fold(error, |error, status| error.with_note(format!("it ended with {status}")))
        }
    }
}
