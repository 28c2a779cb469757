#version 450
#extension GL_EXT_nonuniform_qualifier : require

layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2D maps[3];
layout(binding = 1) uniform usampler2DArray ids;
layout(binding = 2) uniform sampler2DMS samples;
layout(binding = 3, rgba8) uniform image2D both;
layout(binding = 4, r32f) writeonly uniform image3D written;
layout(set = 1, binding = 0) uniform samplerCube skies[];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(maps[1], vec2(0)) + texelFetch(ids, ivec3(0), 0) + imageLoad(both, ivec2(0));
    colour += texelFetch(samples, ivec2(0), 1) + texture(skies[index], vec3(1));
    imageStore(written, ivec3(0), colour);
}
