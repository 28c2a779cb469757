#version 460
layout(local_size_x = 1) in;

layout(set = 0, binding = 0) uniform Params { uint slot; uint value; } params;
layout(set = 0, binding = 2) buffer Results { uint words[]; } results;
layout(set = 0, binding = 3) readonly buffer Term { uint value; } terms[2];
layout(set = 0, binding = 5) readonly buffer Ints { uint values[]; } ints;
layout(set = 0, binding = 5) readonly buffer Floats { float values[]; } floats;

layout(set = 2, binding = 0) uniform texture2D layers[2];
layout(set = 2, binding = 1) uniform sampler nearest;
layout(set = 2, binding = 2) uniform sampler chosen;
layout(set = 2, binding = 3) uniform sampler2D baked;
layout(set = 2, binding = 4) uniform sampler2D paired;
layout(set = 2, binding = 5) uniform usamplerBuffer texels;
layout(set = 2, binding = 6, r32ui) writeonly uniform uimageBuffer copies;
layout(set = 2, binding = 7, rgba8) writeonly uniform image2D picture;

// Three quarters of the way from the first texel's centre to the second's.
#define ALPHA(image) uint(round(255.0 * textureLod(image, vec2(0.625, 0.5), 0.0).a))

void main() {
    results.words[params.slot] = params.value;
    results.words[2] = 10 * terms[0].value + terms[1].value;
    results.words[3] = ints.values[0] + uint(floats.values[1]);
    results.words[4] = ALPHA(sampler2D(layers[0], nearest));
    results.words[5] = ALPHA(sampler2D(layers[1], chosen));
    results.words[6] = ALPHA(baked);
    results.words[7] = ALPHA(paired);
    imageStore(copies, 0, texelFetch(texels, 1));
    imageStore(picture, ivec2(0), vec4(1.0, 0.0, 0.2, 1.0));
}
