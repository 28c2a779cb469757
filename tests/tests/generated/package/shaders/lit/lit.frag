#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(set = 2, binding = 0) uniform Lights { vec4 colours[LIGHTS]; } lights;
layout(location = 0) out vec4 shade;
void main() {
    shade = lights.colours[0] * camera.view;
#if QUALITY == HIGH
    shade = sqrt(shade);
#endif
}
