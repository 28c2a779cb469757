struct Surface {
    @builtin(position) position: vec4f,
    @location(0) weight: vec2f,
    @location(1) @interpolate(flat) index: u32,
}

@group(2) @binding(0) var<storage, read_write> results: array<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32, @location(0) weight: vec2f) -> Surface {
    let position = vec2f(f32(4 * (corner & 1)), f32(2 * (corner & 2))) - 1;
    return Surface(vec4f(position, 0, 1), weight.yx, 9);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    results[0] = round(surface.weight.x);
    results[1] = round(surface.weight.y);
    results[2] = f32(surface.index);
    return vec4f();
}
