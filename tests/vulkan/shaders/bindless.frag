#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
layout(set = 0, binding = 0) uniform accelerationStructureEXT world;
layout(set = 0, binding = 1) uniform sampler2D textures[];
layout(set = 1, binding = 0) buffer Counter { uint hits[]; } counters[];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, world, 0, 0xff, vec3(0.0), 0.0, vec3(1.0), 1.0);
    counters[index].hits[0] = uint(rayQueryProceedEXT(query));
    color = texture(textures[nonuniformEXT(index)], vec2(0.0));
}
