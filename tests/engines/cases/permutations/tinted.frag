#version 460
// One id means something else here, one constant is shared, and one name has another default.
layout(constant_id = 0) const int BLUE = 0;
layout(constant_id = 1) const float GAIN = 1.0;
layout(constant_id = 2) const float BIAS = 0.2;
layout(location = 0) in vec2 tint;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(tint.x, tint.y + BIAS, float(BLUE) / 255.0 * GAIN, 1.0); }
