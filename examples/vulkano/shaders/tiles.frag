#version 450

layout(constant_id = 0) const int REPEAT = 1;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 tint;
layout(location = 0) out vec4 colour;

layout(binding = 1) uniform sampler2D pattern;

void main() {
    colour = vec4(tint * texture(pattern, fract(uv * REPEAT)).r, 1.0);
}
