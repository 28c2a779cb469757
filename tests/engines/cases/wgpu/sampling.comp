#version 460
#include "globals.glsl"
void main() {
    results[0] = textureLod(ramp, vec2(0.5), 0.0).r;
    results[1] = textureLod(sampler2DShadow(shadow_map, shadow_sampler), vec3(0.5, 0.5, 0.0), 0.0);
}
