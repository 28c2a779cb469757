#version 460
layout(push_constant) uniform Paint { layout(offset = 12) float green; float blue; };
layout(binding = 1) uniform Cover { float alpha; } cover;
layout(location = 0) in vec2 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.x, tint.y + green, blue, cover.alpha);
}
