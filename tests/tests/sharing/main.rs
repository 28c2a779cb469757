//! What is shared: compilers among the projects of a machine, and results among the machines of a team.

#[cfg(unix)]
mod cargo_builds;
mod package;
#[cfg(unix)]
mod projects;
#[cfg(unix)]
mod servers;
mod shards;
#[cfg(unix)]
mod stand_in;
#[cfg(unix)]
mod store;
mod team;
#[cfg(unix)]
mod team_servers;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use shader_tests::{Project, files_below};

/// The command as `cargo install` makes it, which unlike the tests' own carries no C++.
fn bare_command(project: &Project) -> Command {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let project =
            Project::package("bare-command", "[dependencies]\ncargo-shader.path = '$ROOT'");
        project
            .write("src/main.rs", "fn main() -> std::process::ExitCode { cargo_shader::__main() }");
        project.cargo(&["build"]).success();
        Project::target_dir().join(format!("debug/bare-command{}", env::consts::EXE_SUFFIX))
    });
    project.command(&*PROGRAM)
}

/// The bytes of each file below `folder`, by its path from there.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read =
        |file: PathBuf| (file.strip_prefix(folder).unwrap().into(), fs::read(&file).unwrap());
    files_below(folder).into_iter().map(read).collect()
}
