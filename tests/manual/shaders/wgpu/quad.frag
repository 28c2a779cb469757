#version 450

layout(constant_id = 0) const int REPEAT = 1;

layout(location = 0) in vec2 frag_uv;
layout(location = 0) out vec4 colour;

layout(binding = 0) uniform Material { vec4 tint; };
// For wgpu this becomes `pattern` on binding 1 and `pattern_sampler` on binding 501.
layout(binding = 1) uniform sampler2D pattern;

void main() {
    colour = tint * texture(pattern, fract(frag_uv * REPEAT));
}
