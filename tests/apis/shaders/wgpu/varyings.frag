#version 450

layout(location = 0) in Surface { vec2 ends[2]; flat int index; mat2 weights; } surface;
layout(set = 2, binding = 0) buffer Results { float results[]; };
layout(location = 0) out vec4 colour;

void main() {
    results[0] = surface.ends[surface.index].x;
    results[1] = surface.ends[surface.index].y;
    results[2] = surface.weights[0][1];
    results[3] = surface.weights[1][0];
    colour = vec4(0);
}
