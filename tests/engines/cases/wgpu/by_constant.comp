#version 460
#include "globals.glsl"
void main() { results[2] = textureLod(layers[1], vec2(0.5), 0.0).r; }
