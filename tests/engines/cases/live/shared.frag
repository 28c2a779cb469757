#version 460
#include "frame.glsl"
layout(push_constant) uniform Push { uint index; float gain; };
layout(location = 0) in float level;
layout(location = 0) out vec4 color;
void main() {
    vec4 texel = texture(textures[index], vec2(0.5));
    color = vec4(level * frame.tint.rgb * texel.rgb, 1);
}
