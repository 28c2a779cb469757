#version 460
layout(push_constant) uniform Place { vec2 shift; float red; float green; };
layout(binding = 0) uniform Size { float scale; } size;
layout(location = 0) out vec2 tint;

void main() {
    tint = vec2(red, green);
    gl_Position = vec4(size.scale * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) + shift, 0.0, 1.0);
}
