#extension GL_EXT_nonuniform_qualifier : require

layout(set = 0, binding = 0) buffer Results { float results[]; };
layout(set = 0, binding = 1) uniform sampler2D ramp;
layout(set = 0, binding = 2) uniform texture2D shadow_map;
layout(set = 0, binding = 3) uniform samplerShadow shadow_sampler;
layout(set = 1, binding = 0) uniform sampler2D layers[];
