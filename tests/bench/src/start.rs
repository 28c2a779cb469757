//! The README's route on a machine that has nothing, beside the same route with nothing shared.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use crate::measure::{self, Sample};
use crate::{Result, checkout, print_row};

/// What a project needs to build an optimised glslang of its own.
const OVERRIDE: &str = "\n[profile.dev.package.glslang-sys]\nopt-level = 2\ndebug = false\n";

pub fn template() -> Result {
    let what = "Install the command, make the wgpu template and build it";
    print_row(what, route(true)?, "The same with the compiler features", Some(route(false)?));
    Ok(())
}

/// It takes the checkout's last commit, and the crates that Cargo has downloaded already.
fn route(is_shared: bool) -> Result<Sample> {
    let home = tempfile::tempdir()?;
    let url = format!("file://{}", checkout().display());
    let mut total = Sample::default();
    let mut run = |program: &OsStr, folder: &str, arguments: &[&str]| -> Result {
        let mut command = Command::new(program);
        command
            .current_dir(home.path().join(folder))
            .args(arguments)
            .env_remove("CARGO_TARGET_DIR");
        command.env("SHADER_CACHE_DIR", home.path().join("cache"));
        command.env("SHADER_TOOLCHAIN_DIR", home.path().join("toolchain"));
        command.env("CCACHE_DISABLE", "1").env("RUSTC_WRAPPER", "");
        let step = measure::once(command)?;
        eprintln!("{:.0} s: {}", step.seconds, arguments.join(" "));
        total.seconds += step.seconds;
        total.peak_mib = total.peak_mib.max(step.peak_mib);
        Ok(())
    };
    let cargo = env!("CARGO").as_ref();
    let features = if is_shared { "" } else { "glsl,hlsl,optimize,spirv-cross" };
    run(
        cargo,
        "",
        &["install", "--git", &url, "--locked", "cargo-shader", "--root=.", "--features", features],
    )?;
    let command = home.path().join("bin/cargo-shader");
    run(command.as_ref(), "", &["new", "hello", "--template", "wgpu", "--git", &url])?;
    if !is_shared {
        let path = home.path().join("hello/Cargo.toml");
        let manifest = fs::read_to_string(&path)?.replace("compiler = \"shared\"", "");
        fs::write(path, manifest.replace("[\"wgpu\"]", "[\"glsl\", \"wgpu\"]") + OVERRIDE)?;
    }
    run(cargo, "hello", &["build"])?;
    Ok(total)
}
