// What a full-screen pass of URP is built on.
#include "Core.hlsl"
#include "Color.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize;
#define _BlitTextureSize _BlitTexture_TexelSize.zw
static const float4 _BlitScaleBias = float4(1, 1, 0, 0), _BlitScaleBiasRt = float4(1, 1, 0, 0);
static const float _BlitMipLevel = 0;

struct Attributes {
    uint vertexID : SV_VertexID;
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float2 texcoord : TEXCOORD0;
};

Varyings Vert(Attributes input) {
    Varyings result;
    result.positionCS = GetFullScreenTriangleVertexPosition(input.vertexID);
    result.texcoord = GetFullScreenTriangleTexCoord(input.vertexID);
    return result;
}

float4 FragBlit(Varyings input, SamplerState state) { return _BlitTexture.SampleLevel(state, input.texcoord, 0); }
float4 FragNearest(Varyings input) : SV_Target { return FragBlit(input, sampler_PointClamp); }
float4 FragBilinear(Varyings input) : SV_Target { return FragBlit(input, sampler_LinearClamp); }
