#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 frag_uv;

layout(push_constant) uniform Placement {
    float angle;
    float scale;
};

void main() {
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    gl_Position = vec4(scale * turn * position, 0.0, 1.0);
    frag_uv = uv;
}
