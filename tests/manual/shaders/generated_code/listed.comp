#version 460
#include "lights.glsl"
layout(binding = 0) buffer Lamps { Light lamps[]; };
void main() {}
