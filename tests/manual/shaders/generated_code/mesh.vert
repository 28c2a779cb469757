#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; mat3 normal; vec3 eye; } camera;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 inUV;
layout(location = 2) in vec4 colour;
layout(location = 3) in mat4 transform;
layout(location = 0) out vec2 uv;
void main() {
    uv = inUV * colour.a;
    gl_Position = camera.viewProjection * transform * vec4(position, 1.0);
}
