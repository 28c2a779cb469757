cbuffer Fractal : register(b0) {
    float2 seed;
    float2 half_size;
    uint iterations;
};

Texture2D palette : register(t0);
SamplerState blend : register(s0);

struct Fragment {
    float4 position : SV_Position;
    float2 z : TEXCOORD0;
};

Fragment vs_main(float2 corner : POSITION) {
    Fragment fragment;
    fragment.position = float4(corner, 0.0, 1.0);
    fragment.z = corner * half_size;
    return fragment;
}

float4 ps_main(Fragment fragment) : SV_Target {
    float2 z = fragment.z;
    uint steps = 0;
    for (; steps < iterations && dot(z, z) < 256.0; steps++) {
        z = float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
    }
    // How far past the limit it went turns whole steps into a smooth ramp.
    float escape = steps + 1.0 - log2(log2(max(dot(z, z), 256.0)) / 4.0);
    float shade = clamp(sqrt(max(escape - 2.0, 0.0) / iterations), 0.1, 0.9);
    return float4(sqrt(palette.SampleLevel(blend, float2(shade, 0.5), 0).rgb), 1.0);
}
