// The Post Processing package's library, for one eye on OpenGL.
#define UNITY_POSTFX_STDLIB
#include "shared.hlsl"

#define EPSILON 1.0e-4
#define FLT_EPSILON 1.192092896e-07
#define HALF_MAX_MINUS1 65472.0
#define UNITY_UV_STARTS_AT_TOP 0
#define UNITY_GATHER_SUPPORTED 0
#define FXAA_HLSL_4 1
#define SMAA_HLSL_4 1
#define SAMPLER2D(name) SamplerState name
#define SAMPLER3D(name) SamplerState name
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) Texture3D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state
#define TEXTURE3D_PARAM(name, state) name, state
#undef LOAD_TEXTURE2D
#define LOAD_TEXTURE2D(name, texel_size, pixel) name.Load(int3(pixel, 0))
#define UnityStereoScreenSpaceUVAdjust(uv, scale_and_offset) (uv)
#define UnityStereoAdjustedTexelSize(size) (size)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UnityStereoClamp(uv) saturate(uv)

static const float _RenderViewportScaleFactor = 1;
static const float4 unity_ColorSpaceLuminance = float4(0.22, 0.707, 0.071, 0);

bool IsNan(float x) { return isnan(x); }
half3 SafeHDR(half3 c) { return min(c, HALF_MAX); }
half4 SafeHDR(half4 c) { return min(c, HALF_MAX); }
float GradientNoise(float2 uv) { return frac(52.9829189 * frac(dot(floor(uv * _ScreenParams.xy), float2(0.06711056, 0.00583715)))); }
float2 TransformTriangleVertexToUV(float2 vertex) { return 0.5 * vertex + 0.5; }

float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }
float3 DecodeViewNormalStereo(float4 stored) {  // the inverse of a stereographic projection
    float2 projected = 1.7777 * (2 * stored.xy - 1);
    float scale = 2 / (1 + dot(projected, projected));
    return float3(scale * projected, scale - 1);
}

struct AttributesDefault {
    float3 vertex : POSITION;
};

struct VaryingsDefault {
    float4 vertex : SV_POSITION;
    float2 texcoord : TEXCOORD0;
    float2 texcoordStereo : TEXCOORD1;
};

VaryingsDefault VertDefault(AttributesDefault input) {
    VaryingsDefault result;
    result.vertex = float4(input.vertex.xy, 0, 1);
    result.texcoord = result.texcoordStereo = TransformTriangleVertexToUV(input.vertex.xy);
    return result;
}

VaryingsDefault VertUVTransform(AttributesDefault input) { return VertDefault(input); }
