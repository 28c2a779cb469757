#version 450
layout(constant_id = 0) const int TAPS = 2;
layout(constant_id = 1) const bool WIDE = true;
layout(set = 0, binding = 0) uniform sampler2D maps[WIDE ? TAPS * 2 + 1 : 12 / TAPS];
layout(location = 0) out vec4 shade;
void main() { shade = texture(maps[0], vec2(0.5)); }
