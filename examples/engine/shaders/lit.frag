#version 460
#include "common/bindless.glsl"
#include "common/frame.glsl"

layout(constant_id = 0) const float EXPOSURE = 1.0;
layout(push_constant) uniform Light { vec3 sky; };

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint index;
layout(location = 2) in vec3 world;
layout(location = 3) flat in vec3 facing;
layout(location = 0) out vec4 colour;

void main() {
    vec4 texel = sample_texture(objects[index].pattern, uv);
    if (texel.a < 0.5) discard;
    // Holes show the insides of boxes. The step along the normal keeps a face from shadowing itself.
    vec3 normal = gl_FrontFacing ? facing : -facing;
    vec3 seen = (views.sun * vec4(world + 0.04 * normal, 1.0)).xyz;
    float sunlit = texture(shadow_map, vec3(seen.xy * 0.5 + 0.5, seen.z));
    vec3 light = sky + sunlit * max(dot(normal, views.to_sun), 0.0) * vec3(1.0, 0.92, 0.8);
    colour = vec4(pow(EXPOSURE * objects[index].tint * texel.rgb * light, vec3(1.0 / 2.2)), 1.0);
}
