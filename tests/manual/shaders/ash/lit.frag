#version 460
layout(constant_id = 0) const float EXPOSURE = 1.0;
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 surface_uv;
layout(location = 0) out vec4 color;

void main() {
    color = EXPOSURE * texture(albedo, surface_uv);
}
