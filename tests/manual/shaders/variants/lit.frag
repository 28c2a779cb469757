#version 450
layout(location = 0) out vec4 colour;

void main() {
#if QUALITY == HIGH
    colour = vec4(SKINNED);
#else
    colour = vec4(0.5);
#endif
}
