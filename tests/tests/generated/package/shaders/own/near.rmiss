#version 460
#extension GL_EXT_ray_tracing : require
layout(push_constant) uniform Near { layout(offset = 16) float glow; } near;
layout(location = 0) rayPayloadInEXT float light;
void main() { light = near.glow; }
