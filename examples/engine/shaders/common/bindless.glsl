// Every texture of the scene.
#pragma once
#extension GL_EXT_nonuniform_qualifier : require

layout(set = 1, binding = 0) uniform sampler filtered;
layout(set = 1, binding = 1) uniform texture2D textures[];

vec4 sample_texture(uint index, vec2 uv) {
    return texture(nonuniformEXT(sampler2D(textures[index], filtered)), uv);
}
