#version 450
#ifndef TILE
#define TILE 8
#endif
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(set = 0, binding = 0, rgba8) readonly uniform image2D sharp;
layout(set = 0, binding = 1, rgba8) writeonly uniform image2D blurred;
layout(push_constant) uniform Blur {
    int radius;
    ivec2 direction;
} blur;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = -blur.radius; i <= blur.radius; i++) {
        sum += imageLoad(sharp, clamp(pixel + i * blur.direction, ivec2(0), imageSize(sharp) - 1));
    }
    imageStore(blurred, pixel, sum / float(2 * blur.radius + 1));
}
