#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 1) const float GRAVITY = 9.8;
struct Spark { vec3 place; float age; };
layout(buffer_reference, std430) buffer Sparks { uint alive; Spark items[]; };
layout(push_constant) uniform Step { Sparks sparks; float seconds; } step;
void main() { step.sparks.items[gl_GlobalInvocationID.x].place.y -= GRAVITY * step.seconds; }
