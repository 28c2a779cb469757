#version 450
#include "common/camera.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 surface_uv;

void main() {
    surface_uv = uv;
    gl_Position = camera.view_projection * vec4(position, 1.0);
}
