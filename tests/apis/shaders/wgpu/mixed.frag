#version 450

layout(location = 0) in vec2 weight;
layout(location = 1) flat in uint index;
layout(set = 2, binding = 0) buffer Results { float results[]; };
layout(location = 0) out vec4 colour;

void main() {
    results[0] = round(weight.x);
    results[1] = round(weight.y);
    results[2] = index;
    colour = vec4(0);
}
