#version 460
#include "common/bindless.glsl"
#include "common/frame.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Cull { uint object_count; };

// Lists each object unless all its corners lie beyond one side of the view. A preset names the view.
void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= object_count) return;
    Object object = objects[index];
    vec4 least_outside = vec4(1e30);
    for (int corner = 0; corner < 8; corner++) {
        vec3 side = vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0;
        vec4 clip = views.VIEW * vec4(object.center + side * object.half_size, 1.0);
        least_outside = min(least_outside, vec4(clip.xy, -clip.xy) - clip.w);
    }
    if (all(lessThanEqual(least_outside, vec4(0.0)))) {
        lists.VIEW.objects[atomicAdd(lists.VIEW.instance_count, 1u)] = index;
    }
}
