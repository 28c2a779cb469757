#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(set = 0, binding = 1) uniform sampler linear;
layout(set = 0, binding = 2) uniform sampler1D lookup;
layout(set = 0, binding = 3) uniform sampler2DArrayShadow depth;
layout(set = 0, binding = 4, rg16ui) writeonly uniform uimage3D marks[2];
layout(set = 0, binding = 5, input_attachment_index = 3) uniform subpassInputMS below;
layout(set = 0, binding = 6) uniform texture2D textures[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 shade;
void main() {
    shade = texture(sampler2D(textures[which], linear), vec2(0.5)) * texture(depth, vec4(0.5));
}
