#pragma once

// A number from 0 to 1 that seems to have nothing to do with its neighbours'.
float random(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u ^ uint(cell.y) * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 13) * 0x297A2D39u;
    return float(bits >> 8) / 16777216.0;
}

// Smooth noise from 0 to 1, with about one bump to a unit.
float noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    return mix(
        mix(random(cell), random(cell + ivec2(1, 0)), blend.x),
        mix(random(cell + ivec2(0, 1)), random(cell + ivec2(1, 1)), blend.x),
        blend.y);
}

// The outline of a mountain range, from 0 to 1.
float ridge(float x, int seed) {
    float height = 0.0;
    float weight = 0.55;
    for (int octave = 0; octave < 5; octave++) {
        ivec2 cell = ivec2(floor(x), seed * 8 + octave);
        height += weight * mix(random(cell), random(cell + ivec2(1, 0)), fract(x));
        x = x * 2.3 + 0.7;
        weight *= 0.45;
    }
    return height;
}
