#pragma once

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
    vec3 eye;
    float exposure;
} camera;
