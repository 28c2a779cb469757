#version 450

layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 tint;

layout(push_constant) uniform View { vec2 pan; };

struct Tile {
    vec2 centre;
    vec3 tint;
};

layout(binding = 0) readonly buffer Board {
    float side;
    Tile tiles[];
} board;

void main() {
    Tile tile = board.tiles[gl_InstanceIndex];
    gl_Position = vec4(pan + tile.centre + (corner - 0.5) * board.side, 0.0, 1.0);
    uv = corner;
    tint = tile.tint;
}
