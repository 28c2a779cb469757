#version 460
layout(set = 0, binding = 0) uniform Paint { vec4 tint; float dim; } paint;
layout(location = 0) in float level;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(level * paint.tint.rgb, 1);
}
