//! The `ash-038` feature of `shader-runtime`, on generated code.

mod describing;
mod requirements;
mod running;

mod shaders {
    shader_runtime::include_generated!();
}
