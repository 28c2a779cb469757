//! Compiles `shaders/`, with the settings in `Cargo.toml`.

fn main() {
    shader_build::build();
}
