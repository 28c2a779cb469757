#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform Frame {
    mat4 view;
    mat3 normal;
    layout(row_major) mat4x3 bone;
    vec3 eye;
    uvec2 size;
    vec3 tints[2];
} frame;
struct Point { vec4 place; };
layout(set = 0, binding = 1, scalar) buffer Odd { float lead; Point point; vec4 rest[]; } odd;
layout(push_constant) uniform Draw { mat4 model; float fade; } draw;
void main() { odd.lead = frame.view[0].x + draw.fade; }
