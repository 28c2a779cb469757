#version 460
layout(location = 0) out float level;
void main() {
    level = 1.0;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0, 1);
}
