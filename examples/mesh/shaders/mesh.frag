#version 460
#include "scene.glsl"

layout(set = 0, binding = 1) uniform sampler2D pattern;

layout(location = 0) in Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 tint;
} surface;

layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(surface.normal);
    vec3 to_eye = normalize(scene.eye - surface.position);
    vec3 albedo = mix(surface.tint, vec3(0.9, 0.85, 0.75), texture(pattern, surface.uv).r);

    vec3 sky = mix(vec3(0.03, 0.025, 0.03), vec3(0.16, 0.2, 0.3), 0.5 + 0.5 * normal.y);
    float sun = max(dot(normal, scene.to_sun), 0.0);
    float highlight = pow(max(dot(normal, normalize(scene.to_sun + to_eye)), 0.0), scene.gloss);
    float rim = pow(1.0 - max(dot(normal, to_eye), 0.0), 4.0);

    vec3 light = albedo * (sky + 0.9 * sun) + 0.6 * highlight + rim * sky;
    color = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
