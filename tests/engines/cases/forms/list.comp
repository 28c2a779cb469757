#version 460
#include "lighting/light.glsl"
layout(binding = 0, std430) buffer List { Tag tag; Light lights[]; };
void main() { tag.id = lights.length(); }
