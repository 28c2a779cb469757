//! The Rust that the build script generates for each case.

#![forbid(unsafe_code)]
#![deny(warnings)]

macro_rules! cases {
    ($($name:ident = $file:literal)*) => {$(pub mod $name { shader_runtime::include_generated!($file); })*};
}

cases! {
    forms = "forms.rs"
    live = "live.rs"
    live_wgpu = "live_wgpu.rs"
    permutations = "permutations.rs"
    shared = "shared.rs"
    stages = "stages.rs"
    wgpu = "wgpu.rs"
    two_stages = "two_stages.rs"
    unused = "unused.rs"
    two_types = "two_types.rs"
    unshared = "unshared.rs"
    declared = "declared.rs"
    varyings = "varyings.rs"
}
