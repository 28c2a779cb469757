#version 460
#include "globals.glsl"
void main() { results[3] = textureLod(layers[gl_NumWorkGroups.x + 2], vec2(0.5), 0.0).r; }
