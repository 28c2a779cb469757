#extension GL_EXT_nonuniform_qualifier : require

struct Meshlet { float right; uint texture; };

layout(set = 0, binding = 0) uniform Scene { float right; uint texture; } scene;
layout(set = 0, binding = 1) uniform sampler2D textures[];
