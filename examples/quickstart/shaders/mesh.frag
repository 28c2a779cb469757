#version 450
#include "common/camera.glsl"

layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 surface_uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(albedo, surface_uv) * camera.exposure;
}
