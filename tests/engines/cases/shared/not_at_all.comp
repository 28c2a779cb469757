#version 460
#include "common/globals.glsl"
layout(set = 2, binding = 0) readonly buffer Own { uint own; };
void main() { results[2] = own; }
