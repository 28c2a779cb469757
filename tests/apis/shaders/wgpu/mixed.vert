#version 450

layout(location = 0) in vec2 weight;
layout(location = 0) out vec2 passed;
layout(location = 1) flat out uint index;

void main() {
    gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & 2) - 1, 0, 1);
    passed = weight;
    index = 7;
}
