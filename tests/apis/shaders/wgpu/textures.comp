#version 450

layout(binding = 0) uniform sampler2D clamped;
layout(binding = 1) uniform sampler2D repeated;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform sampler2D heights;
layout(binding = 4) uniform sampler2DShadow unused;
layout(set = 2, binding = 0) writeonly buffer Results { float results[]; };

float red(sampler2D image, float u) { return textureLod(image, vec2(u, 0.5), 0.0).r; }

float difference(sampler2D a, float u, sampler2D b) {
    if (u < 0.0) return 0.0;
    return red(a, u) - red(b, u);
}

float lit(sampler2DShadow map, float depth) { return textureLod(map, vec3(0.5, 0.5, depth), 0.0); }

int width(sampler2D image) { return textureSize(image, 0).x; }

void main() {
    results[0] = difference(clamped, 1.25, repeated);
    results[1] = difference(repeated, 1.25, clamped);
    results[2] = lit(shadow, -1.0);
    results[3] = lit(shadow, 0.5);
    results[4] = red(heights, 0.75);
    results[5] = texelFetch(heights, ivec2(0), 0).r;
    results[6] = width(clamped);
}
