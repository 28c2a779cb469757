#version 460
#extension GL_EXT_mesh_shader : require
#include "scene.glsl"
layout(location = 0) perprimitiveEXT flat in uint index;
layout(location = 0) out vec4 colour;
void main() { colour = texture(textures[nonuniformEXT(index)], vec2(0.5)); }
