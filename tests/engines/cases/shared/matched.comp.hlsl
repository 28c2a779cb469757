[[vk::binding(0, 0)]] cbuffer Frame { uint base; };
[[vk::binding(0, 2)]] RWStructuredBuffer<uint> copy;
[numthreads(1, 1, 1)] void main() { copy[0] = base; }
