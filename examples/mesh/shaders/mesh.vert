#version 460
#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in mat3 rotation;
layout(location = 6) in vec3 center;
layout(location = 7) in vec4 tint;

layout(location = 0) out Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 tint;
} surface;

void main() {
    surface.position = rotation * position + center;
    surface.normal = rotation * normal;
    surface.uv = uv;
    surface.tint = pow(tint.rgb, vec3(2.2));
    gl_Position = scene.view_projection * vec4(surface.position, 1.0);
}
