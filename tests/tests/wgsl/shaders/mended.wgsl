enable wgpu_binding_array;

@group(0) @binding(0) var maps: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var pictures: binding_array<texture_storage_2d<rgba8unorm, write>, 2>;
@group(0) @binding(2) var<storage> tints: binding_array<Tint>;

struct Tint { colour: vec4f }

struct Pixel {
    @location(0) colour: vec4f,
    @builtin(sample_mask) mask: u32,
}

@fragment
fn main(@location(0) @interpolate(flat) place: vec2u, @builtin(sample_mask) mask: u32) -> Pixel {
    textureStore(pictures[1], place, tints[place.y].colour);
    return Pixel(textureLoad(maps[place.x], place, 0), mask & 1);
}
