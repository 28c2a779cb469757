#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Counter { uint value; };
struct Stop { vec3 colour; };
layout(set = 0, binding = 0, std140) buffer Saved {
    float steps[2];
    mat2 spin;
    Stop stop;
    float16_t fade;
    Counter counter;
    float history[2][40];
} saved;
void main() { saved.counter.value = 1; }
