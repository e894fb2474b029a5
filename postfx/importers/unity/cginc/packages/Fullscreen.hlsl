// What a full-screen pass was built on before URP 14.
#include "Core.hlsl"
#include "Color.hlsl"

struct Attributes {
    float4 positionOS : POSITION;
    float2 uv : TEXCOORD0;
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float2 uv : TEXCOORD0;
};

Varyings FullscreenVert(Attributes input) {
    Varyings result;
    result.positionCS = TransformObjectToHClip(input.positionOS.xyz);
    result.uv = input.uv;
    return result;
}

Varyings Vert(Attributes input) { return FullscreenVert(input); }
