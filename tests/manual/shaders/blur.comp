#version 450
#ifndef TILE
#define TILE 8
#endif
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(set = 0, binding = 0, rgba8) uniform image2D picture;
layout(push_constant) uniform Blur { int radius; vec3 tint; } blur;
void main() {}
