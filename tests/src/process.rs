//! What Linux says of a process.

use std::fs;

/// The resources that a process holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// Its threads.
    pub threads: usize,
    /// Its open files, pipes and the like.
    pub handles: usize,
    /// Its inotify watches.
    pub watches: usize,
    /// Its child processes, even those that have ended and were not waited for.
    pub children: usize,
    /// Its resident memory, without mapped files.
    pub memory_kib: usize,
}

impl Usage {
    /// Those of this process.
    pub fn now() -> Self {
        Self::of(std::process::id())
    }

    /// Those of the process `id`.
    pub fn of(id: u32) -> Self {
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        Self {
            threads: fs::read_dir(format!("/proc/{id}/task")).unwrap().count(),
            handles: fs::read_dir(format!("/proc/{id}/fd")).unwrap().count(),
            watches: watches_of(id),
            children: children_of(id).len(),
            memory_kib: memory.trim_end_matches("kB").trim().parse().unwrap(),
        }
    }
}

/// The ids of the children of the process `parent`.
pub fn children_of(parent: u32) -> Vec<u32> {
    let child = |stat: String| {
        let is_child = stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse() == Ok(parent);
        stat.split(' ').next()?.parse().ok().filter(|_| is_child)
    };
    read_each("/proc", "/stat").filter_map(child).collect()
}

/// The number of inotify watches that the process `id` holds.
pub fn watches_of(id: u32) -> usize {
    let watches = |info: String| info.lines().filter(|it| it.starts_with("inotify wd")).count();
    read_each(&format!("/proc/{id}/fdinfo"), "").map(watches).sum()
}

/// Whether the process `id` is there and has not ended.
pub fn is_running(id: u32) -> bool {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    stat.rsplit_once(") ").is_some_and(|(_, fields)| !fields.starts_with(['Z', 'X']))
}

/// The processor time of the process `id`'s living threads, in nanoseconds.
pub fn processor_time(id: u32) -> u64 {
    let time = |stat: String| stat.split(' ').next()?.parse::<u64>().ok();
    read_each(&format!("/proc/{id}/task"), "/schedstat").filter_map(time).sum()
}

/// The text of `below` each numbered entry of `folder`.
fn read_each(folder: &str, below: &str) -> impl Iterator<Item = String> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(move |entry| {
        let number: u32 = entry.file_name().to_str()?.parse().ok()?;
        fs::read_to_string(format!("{folder}/{number}{below}")).ok()
    })
}
