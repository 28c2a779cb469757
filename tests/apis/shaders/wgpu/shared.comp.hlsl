Texture2D ramp : register(t0);
SamplerState wrap : register(s0);
cbuffer Transform : register(b1) { float4x4 transform; };
RWStructuredBuffer<float> results : register(u0, space2);

float red(Texture2D image, SamplerState state) { return image.SampleLevel(state, float2(1.75, 0.5), 0).r; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = red(ramp, wrap);
    results[1] = mul(transform, float4(0, 1, 0, 0)).x;
}
