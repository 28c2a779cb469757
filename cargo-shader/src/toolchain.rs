//! `cargo shader toolchain`.

use std::sync::Arc;

use serde_json::{Value, json};
use shader_build::Diagnostic;
use shader_build::internal::{Installed, Part, Session};

use crate::arguments::ToolchainAction;
use crate::console::{Console, count, mib, print};
use crate::{Failure, work};

pub fn run(
    action: Option<&ToolchainAction>,
    json: bool,
    console: &Arc<Console>,
) -> Result<(), Failure> {
    let jobs = match action {
        Some(ToolchainAction::Install { jobs, .. }) => *jobs,
        _ => None,
    };
    let session = work::session(jobs, console);
    match action {
        Some(ToolchainAction::Install { parts, .. }) => {
            let parts = if parts.is_empty() { &Part::ALL[..] } else { parts };
            parts.iter().try_for_each(|part| session.install(*part).map(drop))?;
        }
        Some(ToolchainAction::Clean) => clean(&session, console)?,
        Some(ToolchainAction::List) | None => {}
    }
    let is_silent = console.is_quiet() && !matches!(action, Some(ToolchainAction::List) | None);
    let folder = session.toolchain().folder().map(|folder| folder.to_string_lossy());
    let installed = session.toolchain().list();
    match folder {
        _ if json => print(
            json!({ "folder": folder, "parts": Vec::from_iter(installed.iter().map(to_json)) }),
        ),
        _ if is_silent => {}
        Some(folder) => print(format_args!("folder: {folder}\n{}", table(&installed))),
        None => print("there is no home folder, and SHADER_TOOLCHAIN_DIR is not set"),
    }
    Ok(())
}

fn clean(session: &Session, console: &Console) -> Result<(), Diagnostic> {
    let toolchain = session.toolchain();
    let before = toolchain.list().len();
    let busy = toolchain.clean().map_err(|error| {
        let folder = toolchain.folder().unwrap_or("".as_ref()).display();
        Diagnostic::error(format!("cannot clean `{folder}`: {error}"))
    })?;
    busy.iter()
        .for_each(|part| console.status(format!("left {}, which is being built", part.name())));
    let removed = before.saturating_sub(toolchain.list().len());
    console.status(format!("removed {}", count(removed, "compiler")));
    Ok(())
}

fn table(installed: &[Installed]) -> String {
    let state = |it: &Installed| if it.is_intact { mib(it.bytes) } else { "damaged".into() };
    let mut lines = Vec::from_iter(Part::ALL.map(|part| {
        let current = installed.iter().find(|it| it.is_current && it.part == part);
        format!("{:<12} {}", part.name(), current.map_or("not installed".into(), state))
    }));
    lines.extend(installed.iter().filter(|it| !it.is_current).map(|it| {
        let version = it.path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        format!("{:<12} {}, of another version: {}", it.part.name(), state(it), version.display())
    }));
    lines.join("\n")
}

fn to_json(it: &Installed) -> Value {
    json!({
        "name": it.part.name(), "path": it.path.to_string_lossy(), "bytes": it.bytes,
        "current": it.is_current, "intact": it.is_intact,
    })
}
