#version 460
#include "frame.glsl"
layout(location = 0) in vec4 position;
void main() { gl_Position = frame.view * position; }
