// What every pass of a frame sees.
#pragma once

#define MAX_OBJECTS 512u

struct Object {
    vec3 center;
    uint pattern; // An index into `textures`.
    vec3 half_size;
    vec3 tint;
};

// The arguments of an indexed indirect draw, and the objects that are its instances.
struct DrawList {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
    uint objects[MAX_OBJECTS];
};

layout(set = 0, binding = 0) uniform Views {
    mat4 camera;
    mat4 sun;
    vec3 to_sun;
} views;
layout(set = 0, binding = 1) readonly buffer Objects { Object objects[]; };
layout(set = 0, binding = 2) buffer Lists { DrawList camera; DrawList sun; } lists;
layout(set = 0, binding = 3) uniform sampler2DShadow shadow_map;
