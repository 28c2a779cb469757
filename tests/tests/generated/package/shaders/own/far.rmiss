#version 460
#extension GL_EXT_ray_tracing : require
layout(push_constant) uniform Far { layout(offset = 40) float glow; } far;
layout(location = 0) rayPayloadInEXT float light;
void main() { light = far.glow; }
