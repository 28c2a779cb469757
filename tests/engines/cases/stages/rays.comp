#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 2) in;
layout(binding = 0) uniform accelerationStructureEXT world;
layout(binding = 1) buffer Distances { float distances[]; };
void main() {
    rayQueryEXT query;
    vec3 origin = vec3(5 * gl_LocalInvocationIndex, 0, 0);
    rayQueryInitializeEXT(query, world, gl_RayFlagsOpaqueEXT, 255, origin, 0.0, vec3(0, 0, 1), 100.0);
    while (rayQueryProceedEXT(query)) {}
    bool is_hit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
    distances[gl_LocalInvocationIndex] = is_hit ? rayQueryGetIntersectionTEXT(query, true) : -1.0;
}
