#version 450

// From (-1, -1) at the bottom left to (1, 1) at the top right.
layout(location = 0) out vec2 screen;

// One triangle that covers the window.
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    screen = vec2(corner.x, -corner.y);
    gl_Position = vec4(corner, 0.0, 1.0);
}
