#version 460
#include "galaxy.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Step {
    Stars galaxy;
    Film film;
    float time_step;
    bool expose;
};

vec2 turn(vec2 point, float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= galaxy.count) return;

    // Inner stars go round sooner, which winds a bar into a spiral.
    Star star = galaxy.stars[index];
    float radius = length(star.position);
    galaxy.stars[index].position = turn(star.position, time_step / (radius + 0.25));
    if (!expose) return;

    vec2 seen = turn(vec2(star.position.x, 0.55 * star.position.y + star.height), -0.3);
    ivec2 pixel = ivec2(floor(0.5 * vec2(film.size) + 0.42 * film.size.x * seen));
    if (any(greaterThanEqual(uvec2(pixel), film.size))) return;

    vec3 color = mix(vec3(1.0, 0.55, 0.25), vec3(0.25, 0.5, 1.0), smoothstep(0.05, 0.5, radius));
    color = mix(color, vec3(5.0, 2.0, 4.0), pow(star.heat, 40.0));
    for (int channel = 0; channel < 3; channel++) {
        atomicAdd(film.light[pixel.y * film.size.x + pixel.x][channel], uint(64.0 * color[channel]));
    }
}
