#version 460
#include "globals.glsl"
void main() { gl_Position = vec4(0); }
