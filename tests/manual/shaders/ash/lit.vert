#version 460
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; } camera;
layout(push_constant) uniform Place { mat4 model; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec2 surface_uv;

void main() {
    surface_uv = uv;
    gl_Position = camera.view_projection * model * vec4(position, 1.0);
}
