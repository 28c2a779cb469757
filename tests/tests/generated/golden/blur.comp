#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int TAPS = 3;
layout(set = 0, binding = 0, rgba8) uniform image2D picture;
layout(set = 0, binding = 1) readonly buffer Kernel { vec3 tint; float weights[]; } kernel;
layout(push_constant) uniform Params { uint radius; vec2 direction; } params;
void main() {
    ivec2 spot = ivec2(gl_GlobalInvocationID.xy + params.radius * params.direction);
    imageStore(picture, spot, vec4(kernel.tint, kernel.weights[TAPS]));
}
