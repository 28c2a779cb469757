//! Must not compile. Each `error:` comment is part of a message.

mod shaders {
    include!("../generated/shaders.rs");
}

// error: `crate::Lamp` must have `place` at offset 0, as the shader's `Lamp` does
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Lamp {
    reach: f32,
    place: [f32; 3],
}

fn main() {}
