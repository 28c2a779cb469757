#version 450

layout(location = 0) in vec4 colour;
layout(location = 1) in mat2 weights;
layout(location = 0) out Surface { vec2 ends[2]; int index; mat2 weights; } surface;

void main() {
    gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & 2) - 1, 0, 1);
    surface.ends = vec2[](colour.xy, colour.zw);
    surface.index = 1;
    surface.weights = weights;
    if (colour.x > 0.5) return;
    surface.index = 0;
}
