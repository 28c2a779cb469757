//! Hot reload, as a program and as `cargo shader watch` see it.

mod cargo;
mod command;
mod debug_info;
mod discovery;
mod editors;
mod fitting;
mod handle;
#[cfg(target_os = "linux")]
mod lifetime;
mod outcomes;
mod program;
mod reflecting;
mod remote;
mod render;
#[cfg(target_os = "linux")]
mod soak;
mod translations;
mod wgsl;
