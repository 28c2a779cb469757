#version 460
#include "common/bindless.glsl"
#include "common/frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint index;

// The sun shines through the holes of a texture.
void main() {
    if (sample_texture(objects[index].pattern, uv).a < 0.5) discard;
}
