cbuffer View : register(b0) { float4x4 to_clip; row_major float4x4 by_rows; };
Texture2D glow : register(t1);
SamplerState glow_filter : register(s1);

float4 vs_main(float4 corner : POSITION) : SV_Position { return mul(to_clip, corner); }
float4 ps_main(float4 spot : SV_Position) : SV_Target {
    return mul(by_rows, glow.Sample(glow_filter, spot.xy));
}
