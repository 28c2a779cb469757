#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform Frame { vec4 tint; float dim; } frame;
layout(set = 0, binding = 1) uniform sampler2D textures[];
layout(set = 0, binding = 2) buffer Levels { float half_level; } levels;
