#version 460
layout(constant_id = 0) const float RED = 0.0;
layout(constant_id = 1) const float GAIN = 1.0;
layout(constant_id = 2) const float BIAS = 0.0;
layout(location = 0) out vec2 tint;
void main() {
    tint = vec2(RED * GAIN, BIAS);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
