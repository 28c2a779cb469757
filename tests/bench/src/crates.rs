//! Crates as a user would write them, in Cargo's default profile, beside vulkano-shaders.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::measure::{self, Sample};
use crate::shaders::{Edit, vulkano_stage, write};
use crate::{Bench, Result, checkout, command, print_row, toolchain};

const RUNS: usize = 7;
/// The peer's time differs by half between runs on a busy machine.
const ROUNDS_WITH_THE_PEER: usize = 3;
const BUILD_RS: &str = "fn main() { shader_build::build(); }";
const INCLUDE_ALL: &str = "pub mod shaders { shader_runtime::include_generated!(); }\n";

struct Crate {
    root: PathBuf,
    target: PathBuf,
    cache: PathBuf,
}

impl Crate {
    /// In `tables`, `$ROOT` stands for the checkout.
    fn new(bench: &Bench, name: &str, tables: &str, library: &str) -> Result<Self> {
        let root = bench.scratch.path().join(name);
        let tables = tables.replace("$ROOT", &checkout().to_string_lossy().replace('\\', "/"));
        write(
            &root.join("Cargo.toml"),
            format!("[package]\nname = '{name}'\nedition = '2024'\n{tables}"),
        )?;
        write(&root.join("src/lib.rs"), library)?;
        fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock"))?;
        // Dependencies are kept from one run of the benchmark to the next.
        Ok(Self {
            root,
            target: checkout().join("target/bench"),
            cache: bench.scratch.path().join("cache"),
        })
    }

    fn with_script(bench: &Bench, name: &str, options: &str, dir: &str) -> Result<Self> {
        let tables = format!(
            "[dependencies]\nshader-runtime.path = '$ROOT/shader-runtime'\n\
             [build-dependencies]\nshader-build = {{ path = '$ROOT/shader-build', {options} }}\n\
             [package.metadata.shaders]\ndir = '{dir}'"
        );
        let made = Self::new(bench, name, &tables.replace(",  }", " }"), INCLUDE_ALL)?;
        write(&made.root.join("build.rs"), BUILD_RS)?;
        Ok(made)
    }

    /// With `compiler = "shared"` and no features, as the templates have it.
    fn sharing(bench: &Bench, name: &str, dir: &str, settings: &str) -> Result<Self> {
        let made = Self::with_script(bench, name, "default-features = false", dir)?;
        made.add_settings(&format!("compiler = 'shared'\n{settings}"))?;
        Ok(made)
    }

    /// For a crate with a script, whose manifest ends in its settings.
    fn add_settings(&self, settings: &str) -> Result {
        let manifest = self.root.join("Cargo.toml");
        write(&manifest, format!("{}\n{settings}", fs::read_to_string(&manifest)?))
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).args(arguments).env("CARGO_TARGET_DIR", &self.target);
        command.env("SHADER_CACHE_DIR", &self.cache).env_remove("SHADER_CACHE");
        command.env("SHADER_TOOLCHAIN_DIR", toolchain());
        command
    }

    fn check(&self) -> Result<Sample> {
        measure::once(self.command(env!("CARGO"), &["check"]))
    }

    /// Each line that `cargo check` prints as JSON.
    fn messages(&self) -> Result<Vec<serde_json::Value>> {
        let output = self.command(env!("CARGO"), &["check", "--message-format=json"]).output()?;
        Ok(output
            .stdout
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect())
    }

    fn check_after_editing_rust(&self, edit: usize) -> Result<Sample> {
        let path = self.root.join("src/lib.rs");
        fs::write(&path, format!("{}pub fn edit_{edit}() {{}}\n", fs::read_to_string(&path)?))?;
        self.check()
    }
}

pub fn warm_script(bench: &Bench, glslc: Option<Sample>) -> Result {
    let made = Crate::with_script(bench, "script", "", "../shaders")?;
    made.check()?;
    let messages = made.messages()?;
    let is_script = |message: &&serde_json::Value| {
        message["target"]["kind"][0] == "custom-build"
            && message["manifest_path"]
                .as_str()
                .is_some_and(|path| Path::new(path).starts_with(&made.root))
    };
    let script = messages
        .iter()
        .find(is_script)
        .and_then(|message| message["filenames"][0].as_str())
        .ok_or("no build script")?;
    let out_dir = tempfile::tempdir()?;
    let sample = measure::median_of(RUNS, |_| {
        let mut script = made.command(script, &[]);
        script
            .env("OUT_DIR", out_dir.path())
            .env("CARGO_MANIFEST_DIR", &made.root)
            .env("CARGO_CFG_DEBUG_ASSERTIONS", "");
        measure::once(script)
    })?;
    print_row("The unoptimised build script, all cached", sample, "batched `glslc`", glslc);
    Ok(())
}

pub fn edit_shader(bench: &Bench, peer: Option<&Peer>) -> Result {
    command::program(&["glslang"])?;
    let shared = Crate::sharing(bench, "sharing", "../shaders", "")?;
    let hermetic = Crate::with_script(bench, "script", "", "../shaders")?;
    let measure = |made: &Crate, edit| {
        made.check()?;
        measure::median_of(RUNS, |_| bench.shaders.edit(edit).and_then(|()| made.check()))
    };
    let mut theirs = None;
    for _ in 0..ROUNDS_WITH_THE_PEER {
        let ours = measure(&shared, Edit::Code)?;
        bench.shaders.edit(Edit::Code)?;
        theirs = peer.map(|peer| peer.0.check()).transpose()?;
        print_row("Edit one shader's code, then `cargo check`", ours, "vulkano-shaders", theirs);
    }
    for (made, edit, what) in [
        (&shared, Edit::Interface, "Edit one shader's interface, then `cargo check`"),
        (&hermetic, Edit::Code, "Edit one shader's code, with the `glsl` feature"),
    ] {
        print_row(what, measure(made, edit)?, "vulkano-shaders", theirs);
    }
    Ok(())
}

pub fn edit_rust(bench: &Bench, peer: Option<&Peer>) -> Result {
    let peer = peer.map(|peer| peer.0.check_after_editing_rust(0)).transpose()?;
    let tables = "[dependencies]\nshader-runtime.path = '$ROOT/shader-runtime'\nshader-macros.path = '$ROOT/shader-macros'";
    // The second form, which like the peer's macro gives structs too.
    let call = |(index, name)| {
        format!(
            "shader_macros::include_shader!(pub mod s{index} = {:?});\n",
            format!("../shaders/{name}")
        )
    };
    let made = Crate::new(
        bench,
        "macros",
        tables,
        &bench.shaders.names.iter().enumerate().map(call).collect::<String>(),
    )?;
    made.check()?;
    let sample = measure::median_of(RUNS, |edit| made.check_after_editing_rust(edit))?;
    print_row(
        "Edit only Rust beside a macro call for each shader, then `cargo check`",
        sample,
        "vulkano-shaders",
        peer,
    );
    Ok(())
}

/// The same shaders with vulkano-shaders, checked once.
pub struct Peer(Crate);

pub fn vulkano_shaders(bench: &Bench) -> Result<Peer> {
    let is_set =
        ["SHADERC_LIB_DIR", "VULKAN_SDK"].iter().any(|variable| env::var_os(variable).is_some());
    if !is_set && !Path::new("/usr/include/shaderc").is_dir() {
        return Err("install shaderc, or set SHADERC_LIB_DIR".into());
    }
    let call = |(index, name): (usize, &String)| {
        let (stage, path) = (vulkano_stage(name).unwrap_or_default(), format!("../shaders/{name}"));
        format!(
            "pub mod s{index} {{ vulkano_shaders::shader! {{ ty: {stage:?}, path: {path:?}, vulkan_version: \"1.2\", spirv_version: \"1.5\" }} }}\n"
        )
    };
    let mut calls: Vec<String> = bench.shaders.names.iter().enumerate().map(call).collect();
    let tables = "[dependencies]\nvulkano = { version = '0.35', default-features = false, features = ['macros'] }\nvulkano-shaders = '0.35'";
    let made = Crate::new(bench, "peer", tables, &calls.concat())?;
    // It is measured on the shaders that it accepts.
    for _ in 0..3 {
        let messages = made.messages()?;
        let errors = messages
            .iter()
            .map(|message| &message["message"])
            .filter(|message| message["level"] == "error");
        let lines: Vec<_> =
            errors.filter_map(|error| error["spans"][0]["line_start"].as_u64()).collect();
        if lines.is_empty() {
            break;
        }
        calls = (1..)
            .zip(calls)
            .filter(|(line, _)| !lines.contains(line))
            .map(|(_, call)| call)
            .collect();
        write(&made.root.join("src/lib.rs"), calls.concat())?;
    }
    eprintln!("vulkano-shaders accepts {} of the shaders", calls.len());
    Ok(Peer(made))
}

/// One `cargo check`, from an empty target folder and with no compiler cache.
fn first(mut made: Crate) -> Result<Sample> {
    let scratch = tempfile::tempdir()?;
    (made.target, made.cache) = (scratch.path().join("target"), scratch.path().join("cache"));
    measure::once(made.command(env!("CARGO"), &["fetch"]))?;
    let mut check = made.command(env!("CARGO"), &["check"]);
    check.env("CCACHE_DISABLE", "1").env("RUSTC_WRAPPER", "");
    // Our crates come by path here. From git or a registry, Cargo keeps no incremental state.
    check.env("CARGO_INCREMENTAL", "0");
    measure::once(check)
}

/// New projects with one shader.
pub fn first_check(bench: &Bench) -> Result {
    let project = |name, options| -> Result<Crate> {
        let made = Crate::with_script(bench, name, options, "shaders")?;
        write(
            &made.root.join("shaders/a.comp"),
            "#version 450\nlayout(binding = 0) buffer Data { uint count; };\nvoid main() { count++; }",
        )?;
        Ok(made)
    };
    let peer =
        first(Crate::new(bench, "glslang-alone", "[dependencies]\nglslang-sys = '0.9'", "")?)?;
    print_row(
        "First `cargo check`, default features",
        first(project("first", "")?)?,
        "`glslang-sys` alone",
        Some(peer),
    );
    let program = command::program(&["glslang", "spirv-tools"])?;
    let second = Crate::sharing(bench, "second", "shaders", "optimize = 'performance'")?;
    write(
        &second.root.join("shaders/a.comp.hlsl"),
        "RWStructuredBuffer<uint> data;\n[numthreads(1, 1, 1)] void main() { data[0]++; }",
    )?;
    print_row(
        "First `cargo check` of a second project, with HLSL and `optimize`",
        first(second)?,
        "`glslang-sys` alone",
        Some(peer),
    );
    let vendored = project("vendored", "default-features = false")?;
    measure::once(vendored.command(program, &["vendor"]))?;
    print_row(
        "First `cargo check`, from vendored results",
        first(vendored)?,
        "`glslang-sys` alone",
        Some(peer),
    );
    Ok(())
}

/// The same for WGSL.
pub fn first_check_of_wgsl(bench: &Bench) -> Result {
    let peer =
        Crate::new(bench, "bindgen-alone", "[build-dependencies]\nwgsl_bindgen = '0.23'", "")?;
    write(&peer.root.join("build.rs"), "fn main() {}")?;
    let peer = first(peer)?;
    for feature in ["wgsl", "wesl"] {
        let options = format!("default-features = false, features = ['{feature}']");
        let made = Crate::with_script(bench, feature, &options, "shaders")?;
        made.add_settings("language = 'wgsl'")?;
        write(&made.root.join("shaders/a.wgsl"), "@compute @workgroup_size(1) fn main() {}")?;
        let what = format!("First `cargo check`, with only the `{feature}` feature");
        print_row(&what, first(made)?, "`wgsl_bindgen` alone", Some(peer));
    }
    Ok(())
}
