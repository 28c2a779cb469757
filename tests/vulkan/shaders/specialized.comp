#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 2, local_size_x_id = 7) in;

layout(constant_id = 0) const bool NEGATE = false;
layout(constant_id = 1) const int64_t BIAS = 0;
layout(constant_id = 2) const int COUNT = 1;
layout(constant_id = 3) const float SCALE = 1.0;

layout(binding = 0) buffer Results { ivec2 pairs[]; } results;
layout(binding = 1) readonly buffer Term { int value; } terms[COUNT + 1];

void main() {
    int sum = int(BIAS >> 32);
    for (int i = 0; i <= COUNT; i++) sum += int(SCALE * terms[i].value);
    results.pairs[gl_GlobalInvocationID.x] = ivec2(NEGATE ? -sum : sum, gl_WorkGroupID.x);
}
