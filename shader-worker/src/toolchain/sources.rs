//! The package from which Cargo builds a shared compiler. The build script compiles this file too.

macro_rules! as_it_is {
    ($path:literal) => {
        ($path, include_str!(concat!("../../", $path)))
    };
}

/// The path and the text of each file.
pub const FILES: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("../../shared/manifest.toml")),
    ("Cargo.lock", include_str!("../../shared/lock.toml")),
    // This program only serves, and is no build script.
    ("server/embed.rs", "pub fn run() -> std::io::Result<()> { Ok(()) }"),
    as_it_is!("server/debug_info.rs"),
    as_it_is!("server/glslang.rs"),
    as_it_is!("server/legalize.rs"),
    as_it_is!("server/main.rs"),
    as_it_is!("server/memory.rs"),
    as_it_is!("server/resources.rs"),
    as_it_is!("server/serve.rs"),
    as_it_is!("server/spirv_cross.rs"),
    as_it_is!("server/tools.rs"),
    as_it_is!("src/cross.rs"),
    as_it_is!("src/findings.rs"),
    as_it_is!("src/protocol.rs"),
    as_it_is!("src/wgsl_task.rs"),
    as_it_is!("src/wire.rs"),
];
