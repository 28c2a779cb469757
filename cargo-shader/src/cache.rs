//! `cargo shader cache`.

use shader_build::internal::Cache;

use crate::Failure;
use crate::arguments::CacheAction;
use crate::console::{mib, print};

pub fn run(action: Option<CacheAction>, json: bool) -> Result<(), Failure> {
    let cache = Cache::from_env();
    if let Some(CacheAction::Clean) = action {
        cache.clean()?;
    }
    let usage = cache.usage();
    let folder = cache.folder().map(|folder| folder.to_string_lossy());
    match folder {
        _ if json => print(serde_json::json!({
            "folder": folder, "entries": usage.entries, "bytes": usage.entry_bytes,
            "max_bytes": usage.cap_bytes, "worker_bytes": usage.worker_bytes,
        })),
        Some(folder) => print(format_args!(
            "folder:    {folder}\nentries:   {}\nsize:      {} of at most {}\ncompilers: {}",
            usage.entries,
            mib(usage.entry_bytes),
            mib(usage.cap_bytes),
            mib(usage.worker_bytes)
        )),
        None => print("there is no cache: SHADER_CACHE is off, or there is no home folder"),
    }
    Ok(())
}
