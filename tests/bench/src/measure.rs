//! Times commands.

use std::io::{Read, Seek};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::Result;

#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    /// Of the largest process that the commands ran and waited for. Zero on Windows.
    pub peak_mib: u64,
}

/// Runs commands side by side, all of which must succeed.
pub fn together(commands: impl IntoIterator<Item = Command>) -> Result<Sample> {
    let mut log = tempfile::tempfile()?;
    let started = Instant::now();
    let mut children = Vec::new();
    for mut command in commands {
        children.push(command.stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?);
    }
    let ends: Vec<_> = children.into_iter().map(wait).collect::<Result<_>>()?;
    let seconds = started.elapsed().as_secs_f64();
    if ends.iter().any(|(succeeded, _)| !succeeded) {
        let mut printed = String::new();
        log.rewind()?;
        log.read_to_string(&mut printed)?;
        return Err(printed.into());
    }
    Ok(Sample { seconds, peak_mib: ends.iter().map(|(_, peak)| *peak).max().unwrap_or(0) })
}

pub fn once(command: Command) -> Result<Sample> {
    together([command])
}

pub fn median(mut samples: Vec<Sample>) -> Sample {
    samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    samples[samples.len() / 2]
}

pub fn median_of(runs: usize, run: impl FnMut(usize) -> Result<Sample>) -> Result<Sample> {
    Ok(median((0..runs).map(run).collect::<Result<_>>()?))
}

#[cfg(unix)]
fn wait(child: Child) -> Result<(bool, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointers are to live values, and nothing else waits for this child.
    if unsafe { libc::wait4(child.id() as i32, &raw mut status, 0, &raw mut usage) } < 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    let shift = if cfg!(target_vendor = "apple") { 20 } else { 10 };
    Ok((status == 0, usage.ru_maxrss as u64 >> shift))
}

#[cfg(not(unix))]
fn wait(mut child: Child) -> Result<(bool, u64)> {
    Ok((child.wait()?.success(), 0))
}
