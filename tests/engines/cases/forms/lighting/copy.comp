#version 460
#include "light.glsl"
layout(binding = 0, std140) uniform Source { Light light; } source;
layout(binding = 1, scalar, row_major) buffer Tight { Light light; } tight;
void main() { tight.light = source.light; }
