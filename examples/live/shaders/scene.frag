#version 450
// Dusk over a mountain lake. Change something and save while the program runs.

#include "noise.glsl"

const vec3 ZENITH = vec3(0.01, 0.015, 0.09);
const vec3 HORIZON = vec3(1.0, 0.22, 0.08);
const vec3 SUNLIGHT = vec3(1.0, 0.62, 0.25);
const vec3 ROCK = vec3(0.008, 0.006, 0.025);
const vec2 SUN = vec2(0.4, 0.56);
const float SHORE = -0.35;
const int RANGES = 5;

// The Rust has this layout, so a change here needs a rebuild.
layout(push_constant) uniform Frame {
    vec2 size;
    float seconds;
} frame;

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

vec3 sky(vec2 point, float pixel) {
    vec3 light = mix(ZENITH, HORIZON, exp(-3.4 * max(point.y - 0.25, 0.0)));

    vec2 stars = point * 70.0;
    float star = random(ivec2(floor(stars)));
    float twinkle = 0.6 + 0.4 * sin(frame.seconds * 2.0 + star * 9000.0);
    float spot = 1.0 - smoothstep(0.0, 0.3, length(fract(stars) - 0.5));
    light += step(0.985, star) * spot * twinkle * smoothstep(0.7, 1.3, point.y);

    float fromSun = distance(point, SUN);
    light += SUNLIGHT * (0.55 * exp(-5.0 * fromSun) + 2.0 * smoothstep(-pixel, pixel, 0.13 - fromSun));

    vec2 wind = vec2(point.x * 1.3 + frame.seconds * 0.03, point.y * 11.0);
    float cloud = smoothstep(0.55, 0.95, 0.7 * noise(wind) + 0.3 * noise(wind * 3.1));
    return mix(light, HORIZON * exp(-1.6 * fromSun), 0.55 * cloud);
}

// All that is above the water, whose surface is at y = 0.
vec3 land(vec2 point, float pixel) {
    vec3 light = sky(point, pixel);
    vec3 haze = mix(ZENITH, HORIZON, 0.4) + 0.4 * SUNLIGHT * exp(-2.5 * distance(point, SUN));
    for (int range = 0; range < RANGES; range++) {
        float near = float(range + 1) / float(RANGES);
        float x = point.x * (2.6 - 1.3 * near) + frame.seconds * 0.12 * near * near;
        float top = mix(0.36, -0.08, near) + 0.38 * ridge(x, range);
        vec3 rock = mix(ROCK, haze, (1.0 - near) * (1.0 - near));
        vec3 misty = mix(rock, haze, (1.05 - near) * smoothstep(0.0, 0.5, top - point.y));
        light = mix(light, misty, smoothstep(-pixel, pixel, top - point.y));
    }
    return light;
}

void main() {
    vec2 point = vec2(screen.x * frame.size.x / frame.size.y, screen.y - SHORE);
    float depth = max(-point.y, 0.0);
    vec2 water = vec2(point.x * 1.5, 7.0) / (depth + 0.15);
    float ripple = noise(water * vec2(1.0, 3.0) + frame.seconds * vec2(0.2, 1.0)) - 0.5;
    vec2 seen = vec2(point.x, abs(point.y) + 0.25 * depth) + ripple * depth * vec2(0.2, 0.14);

    vec3 light = land(seen, 1.5 / frame.size.y);
    light = point.y < 0.0 ? light * 0.55 + ZENITH * 0.25 : light;
    color = vec4(1.0 - exp(-1.5 * light), 1.0);
}
