//! Unpacks the embedded worker program and starts it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use crate::{Limits, Worker, private_folder, retry_on_sharing_violation, write_atomically};

/// Embedded, because the folder in which it was built may be gone by the time it runs.
pub(crate) static PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/worker"));
const PREFIX: &str = "shader-worker-";
/// Each toolchain, profile and feature set has a program of its own.
const PROGRAMS_KEPT: usize = 8;

/// The places from which the worker can be started.
pub struct Executable {
    shared_folder: Option<PathBuf>,
}

impl Executable {
    /// Keeps the program in `shared_folder` if it can, and else unpacks it for each start.
    pub fn new(shared_folder: Option<PathBuf>) -> Self {
        Self { shared_folder }
    }

    /// Starts a worker. The file is compared with the embedded program each time.
    pub fn spawn(&self, limits: Limits) -> io::Result<Worker> {
        let shared = self.shared_folder.as_deref().map(|folder| start(&unpack(folder)?, limits));
        if let Some(Ok(worker)) = shared {
            return Ok(worker);
        }
        // The temporary folder may forbid execution, as hardened systems do.
        start_privately(&env::temp_dir(), limits).or_else(|error| match env::var_os("OUT_DIR") {
            Some(out_dir) => start_privately(out_dir.as_ref(), limits),
            None => Err(error),
        })
    }
}

fn start_privately(parent: &Path, limits: Limits) -> io::Result<Worker> {
    let folder = private_folder(parent)?;
    let worker = unpack(&folder).and_then(|program| start(&program, limits));
    match worker {
        // Only Linux is sure to have finished with the file once the process has started.
        Ok(worker) if !cfg!(target_os = "linux") => Ok(worker.removing_at_end(folder)),
        worker => {
            _ = fs::remove_dir_all(&folder);
            worker
        }
    }
}

pub(crate) fn start(program: &Path, limits: Limits) -> io::Result<Worker> {
    // A child that another thread forked while we wrote the file holds it open until it executes.
    for _ in 0..100 {
        match retry_on_sharing_violation(&|| Worker::spawn(program, limits)) {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    Err(io::ErrorKind::ExecutableFileBusy.into())
}

fn unpack(folder: &Path) -> io::Result<PathBuf> {
    // Threads that start their workers together then write the program once.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let program =
        folder.join(format!("{PREFIX}{}{}", env!("WORKER_DIGEST"), env::consts::EXE_SUFFIX));
    if is_intact(&program) {
        return Ok(program);
    }
    remove_old_programs(folder);
    match write_atomically(&program, PROGRAM, true) {
        // Windows cannot replace a program that another build has just unpacked and started.
        Err(error) if !is_intact(&program) => Err(error),
        _ => Ok(program),
    }
}

fn is_intact(program: &Path) -> bool {
    let Ok(mut file) = fs::File::open(program) else { return false };
    let mut buffer = vec![0; 1 << 17];
    PROGRAM.chunks(buffer.len()).all(|expected| {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found).is_ok() && found == expected
    }) && matches!(file.read(&mut buffer), Ok(0))
}

fn remove_old_programs(folder: &Path) {
    let mut programs: Vec<(SystemTime, PathBuf)> = (fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten())
    // The hidden ones are drafts, which a killed build may have left.
    .filter(|entry| {
        [PREFIX, "."].iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
    })
    .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
    .collect();
    programs.sort();
    for (_, program) in programs.iter().rev().skip(PROGRAMS_KEPT) {
        _ = fs::remove_file(program);
    }
}
