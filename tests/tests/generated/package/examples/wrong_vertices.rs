//! Must not compile. Each `error:` comment is part of a message.

use generated_cases::shaders::cases::vertex_input_locations::shader_vert;
use generated_cases::shaders::own::{hinted_frag, mesh_vert::SHADER};
use shader_runtime::vertex_layout;

struct Corner {
    position: [f32; 3],
    flat: [f32; 2],
    colour: [u8; 4],
}

fn main() {
    // error: no field supplies the input `inUV`
    vertex_layout!(SHADER, Vertex(Corner) { position });
    // error: the shader has no input `flat`
    vertex_layout!(SHADER, Vertex(Corner) { flat });
    // error: the field for `position` does not have as many components as that input
    vertex_layout!(SHADER, Vertex(Corner) { position: flat });
    // error: the input `colour` cannot read R8G8B8A8_UINT
    vertex_layout!(SHADER, Vertex(Corner) { colour });
    // error: the field for `colour` does not have the size of its format
    vertex_layout!(SHADER, Vertex(Corner) { colour as R16G16B16A16_UNORM });
    // error: the input `position` is supplied twice
    vertex_layout!(SHADER, Vertex(Corner) { position }, Instance(Corner) { position });
    // error: is not a vertex shader
    vertex_layout!(hinted_frag::SHADER);
    // error: `width` shares a location, so its field must adjoin
    vertex_layout!(shader_vert::SHADER, Vertex(Corner) { corner: flat }, Vertex(Wide) { width: 1 });
}

#[repr(C)]
struct Wide([f32; 2], f32);
