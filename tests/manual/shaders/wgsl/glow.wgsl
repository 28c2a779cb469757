struct Look { tint: vec3f, gain: f32 }
@group(0) @binding(0) var<uniform> look: Look;
override steps = 4;

@vertex fn vs_main(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return vec4f(corner, 0, 1);
}

@fragment fn fs_main() -> @location(0) vec4f {
    return vec4f(look.tint * look.gain / f32(steps), 1);
}
