#version 460
#include "galaxy.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const float EXPOSURE = 1.0;

layout(push_constant) uniform Source { Film film; };

layout(binding = 0, rgba8) writeonly uniform image2D picture;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, film.size))) return;

    uint at = pixel.y * film.size.x + pixel.x;
    vec3 light = vec3(film.light[at][0], film.light[at][1], film.light[at][2]) / 64.0;
    vec3 color = 1.0 - exp(-EXPOSURE * light - vec3(0.002, 0.002, 0.006));
    imageStore(picture, ivec2(pixel), vec4(pow(color, vec3(1.0 / 1.8)), 1.0));
}
