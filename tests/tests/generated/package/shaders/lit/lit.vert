#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 view; mat4 projection; } camera;
layout(location = 0) in vec3 position;
#if SKINNED
layout(set = 1, binding = 0) readonly buffer Bones { mat4 bones[]; };
layout(location = 1) in uint bone;
#endif
void main() {
    vec4 place = vec4(position, 1.0);
#if SKINNED
    place = bones[bone] * place;
#endif
    gl_Position = camera.projection * camera.view * place;
}
