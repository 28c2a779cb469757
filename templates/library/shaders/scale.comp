#version 450
layout(local_size_x = 64) in;

layout(set = 0, binding = 0) buffer Numbers { float values[]; } numbers;
layout(push_constant) uniform Scale { uint count; float factor; } scale;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < scale.count) {
        numbers.values[index] *= scale.factor;
    }
}
