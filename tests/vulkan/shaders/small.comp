#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 1) in;
layout(binding = 0, scalar) buffer Packed { uint8_t byte; vec3 points[2]; } data;

void main() {
    data.byte += uint8_t(data.points[1].x);
}
