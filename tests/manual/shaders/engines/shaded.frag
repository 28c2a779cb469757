#version 460
#include "frame.glsl"
layout(push_constant) uniform Material { uint albedo; };
layout(location = 0) out vec4 colour;
void main() { colour = texture(textures[albedo], gl_FragCoord.xy); }
