#version 460
#include "lights.glsl"
layout(binding = 0) uniform Sun { Light sun; };
void main() {}
