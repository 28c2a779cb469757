//! Ends a worker that takes too much memory.
//!
//! It polls because macOS does not enforce resource limits, and because a failed allocation in the
//! C++ would look like any other crash.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;
use std::{io, process};

use crate::protocol::OUT_OF_MEMORY;

pub struct MemoryWatch {
    busy: Arc<AtomicBool>,
    thread: Thread,
}

impl MemoryWatch {
    pub fn start(limit_mib: u64) -> io::Result<Self> {
        let busy = Arc::new(AtomicBool::new(false));
        let is_busy = Arc::clone(&busy);
        let watch = thread::Builder::new().spawn(move || {
            loop {
                // An idle worker must use no CPU.
                while !is_busy.load(Ordering::Acquire) {
                    thread::park();
                }
                thread::sleep(Duration::from_millis(25));
                if resident_bytes().is_some_and(|bytes| bytes >> 20 > limit_mib) {
                    process::exit(OUT_OF_MEMORY);
                }
            }
        })?;
        Ok(Self { busy, thread: watch.thread().clone() })
    }

    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        self.busy.store(true, Ordering::Release);
        self.thread.unpark();
        let result = work();
        self.busy.store(false, Ordering::Release);
        result
    }
}

/// Not `getrusage`: on Linux its peak starts from the parent's, which may be a large game.
#[cfg(target_os = "linux")]
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? << 10)
}

#[cfg(all(unix, not(target_os = "linux")))]
fn resident_bytes() -> Option<u64> {
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live `rusage`.
    let failed = unsafe { libc::getrusage(libc::RUSAGE_SELF, &raw mut usage) } != 0;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    (!failed).then_some(usage.ru_maxrss as u64 * unit)
}

#[cfg(windows)]
fn resident_bytes() -> Option<u64> {
    /// `PROCESS_MEMORY_COUNTERS`.
    #[repr(C)]
    #[derive(Default)]
    struct Counters {
        size: u32,
        page_faults: u32,
        peak_working_set: usize,
        working_set: usize,
        others: [usize; 6],
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentProcess() -> isize;
        fn K32GetProcessMemoryInfo(process: isize, counters: *mut Counters, size: u32) -> i32;
    }
    let mut counters = Counters::default();
    let size = size_of::<Counters>() as u32;
    // SAFETY: the handle is this process's own, and the pointer is to `size` live bytes.
    let filled = unsafe { K32GetProcessMemoryInfo(GetCurrentProcess(), &raw mut counters, size) };
    (filled != 0).then_some(counters.working_set as u64)
}
