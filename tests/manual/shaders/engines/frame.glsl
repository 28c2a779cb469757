#extension GL_EXT_nonuniform_qualifier : require

layout(set = 0, binding = 0) uniform Frame { mat4 view; } frame;
layout(set = 1, binding = 0) uniform sampler2D textures[];
