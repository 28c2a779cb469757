#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 inUV;
layout(location = 2) in vec4 colour;
layout(location = 3) in mat4 transform;
layout(location = 7) in uint type;
void main() { gl_Position = transform * vec4(position, inUV.x) * colour * float(type); }
