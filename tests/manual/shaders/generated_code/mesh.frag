#version 450
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shade;
void main() { shade = texture(albedo, uv); }
