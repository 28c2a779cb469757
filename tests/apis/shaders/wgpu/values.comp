#version 450

layout(constant_id = 3) const int MODE = 0;
layout(constant_id = 700) const float GAIN = 1.0;
layout(constant_id = 1) const bool FLIP = false;
layout(constant_id = 2) const uint COUNT = 1;
const vec2 GAINS = vec2(GAIN, 5.0);
const int TWICE = MODE * 2;

layout(push_constant) uniform Values { layout(offset = 8) vec2 pair; float single; };
layout(binding = 0) uniform Step { float step_size; };
layout(binding = 1) readonly buffer Inputs { float inputs[]; };
layout(set = 2, binding = 0) buffer Results { float results[]; };

float chosen() { return MODE == -2 && !FLIP ? 10.0 : 20.0; }

void main() {
    results[0] = chosen();
    results[1] = dot(GAINS, pair);
    results[2] = TWICE + 1;
    results[3] = single;
    results[4] = step_size;
    results[5] = inputs[COUNT + uint(-MODE)];
}
