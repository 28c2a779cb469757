#version 460
#include "common/bindless.glsl"
#include "common/frame.glsl"

// The shadow pipeline names the other view.
#ifndef VIEW
#define VIEW camera
#endif

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint index;
layout(location = 2) out vec3 world;
layout(location = 3) flat out vec3 facing;

void main() {
    index = lists.VIEW.objects[gl_InstanceIndex];
    vec3 local = position * objects[index].half_size;
    uv = normal.x != 0.0 ? local.zy : normal.y != 0.0 ? local.xz : local.xy;
    world = objects[index].center + local;
    facing = normal;
    gl_Position = views.VIEW * vec4(world, 1.0);
}
