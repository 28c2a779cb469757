#version 460
#include "common/globals.glsl"
layout(push_constant) uniform Scale { float factor; };
void main() { results[1] = uint(factor * float(terms[2].value)); }
