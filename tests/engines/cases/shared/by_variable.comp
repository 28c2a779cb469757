#version 460
#include "common/globals.glsl"
layout(push_constant) uniform Choice { uint index; };
void main() { results[0] = frame_dyn.base + terms[nonuniformEXT(index)].value; }
