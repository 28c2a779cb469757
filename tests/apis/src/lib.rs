//! The same shaders, built in two ways.

pub mod debug {
    shader_runtime::include_generated!();
}

pub mod optimized {
    shader_runtime::include_generated!("optimized.rs");
}
