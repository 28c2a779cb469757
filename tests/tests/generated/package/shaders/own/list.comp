#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Leaf;
layout(buffer_reference, std430) buffer Node { Node next; Leaf leaf; uint weight; };
layout(buffer_reference, std430) buffer Leaf { Node parent; float values[]; };
layout(set = 0, binding = 0, std430) buffer Sized { uint64_t total; uint count; } sized;
layout(set = 0, binding = 1, std430) buffer Small { f16vec2 pair; int16_t level; uint8_t flag; } small;
layout(push_constant) uniform Push { Node head; uint steps; } push;
void main() { sized.count = push.head.next.leaf.parent.weight; }
