#version 450
struct Lamp { vec3 place; float reach; };
layout(set = 0, binding = 0) uniform Room { float time; Lamp lamps[2]; } room;
layout(location = 0) out vec4 shade;
void main() { shade = vec4(room.lamps[1].place, room.time); }
