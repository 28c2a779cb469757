#extension GL_EXT_buffer_reference : require

struct Star {
    vec2 position;
    float height;
    float heat;
};

layout(buffer_reference, std430) buffer Stars {
    uint count;
    Star stars[];
};

// The red, green and blue light that has fallen on each pixel.
layout(buffer_reference, std430) buffer Film {
    uvec2 size;
    uint light[][3];
};
