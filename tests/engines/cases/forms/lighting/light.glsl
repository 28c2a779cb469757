#extension GL_EXT_scalar_block_layout : require

struct Falloff { float near; vec2 far; };
struct Light { vec3 colour; float weights[3]; mat3x2 basis; Falloff falloffs[2]; };
struct Tag { uint id; };
