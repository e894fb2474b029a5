// The render pipelines' core library, for one eye on OpenGL.
#include "shared.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real3x3 float3x3
#define real4x4 float4x4
#define FLT_EPS 5.960464478e-8
#define HALF_MIN 6.103515625e-5
#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define SAMPLER(name) SamplerState name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.SampleBias(state, uv, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) name.SampleGrad(state, uv, dx, dy)
#define SAMPLE_TEXTURE3D_LOD(name, state, uvw, level) name.SampleLevel(state, uvw, level)

#define PF_SQUARE(T) T Sq(T x) { return x * x; }
PF_EACH_SIZE(PF_SQUARE)
float DegToRad(float degrees) { return degrees * PI / 180; }
float RadToDeg(float angle) { return angle * 180 / PI; }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }

// One triangle that covers the frame, from the numbers of its vertices.
float2 GetFullScreenTriangleTexCoord(uint vertex) { return float2(2 * (vertex & 1), vertex & 2); }
float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE) {
    return float4(2 * GetFullScreenTriangleTexCoord(vertex) - 1, z, 1);
}

float Linear01Depth(float z, float4 planes) { return 1 / (planes.x * z + planes.y); }
float LinearEyeDepth(float z, float4 planes) { return 1 / (planes.z * z + planes.w); }
float3 ComputeWorldSpacePosition(float2 uv, float z, float4x4 inverse) { return float3(uv, z); }
float3 ComputeViewSpacePosition(float2 uv, float z, float4x4 inverse) { return float3(uv, z); }
