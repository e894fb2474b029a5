// What the Post Processing package and the render pipelines both define, written from Unity's documentation.
#define PI 3.14159265359
#define TWO_PI 6.28318530718
#define FOUR_PI 12.56637061436
#define HALF_PI 1.57079632679
#define INV_PI 0.31830988618
#define INV_TWO_PI 0.15915494309
#define INV_FOUR_PI 0.07957747155
#define INV_HALF_PI 0.63661977237
#define HALF_MAX 65504.0
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define UNITY_REVERSED_Z 0

#define TEXTURE2D(name) Texture2D name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE3D(name, state, uvw) name.Sample(state, uvw)
#define SAMPLE_TEXTURECUBE(name, state, direction) name.Sample(state, direction)
#define LOAD_TEXTURE2D(name, pixel) name.Load(int3(pixel, 0))
#define LOAD_TEXTURE2D_LOD(name, pixel, level) name.Load(int3(pixel, level))
#undef SAMPLE_DEPTH_TEXTURE
#undef SAMPLE_DEPTH_TEXTURE_LOD
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.Sample(state, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) name.SampleLevel(state, uv, level).r
#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)

#define PF_EACH_SIZE(define) define(float) define(float2) define(float3) define(float4)
#define PF_BASICS(T) \
    T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
    T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
    T FastSign(T x) { return 2 * step(0, x) - 1; } \
    T PositivePow(T base, T power) { return pow(max(abs(base), 1.192092896e-07), power); } \
    bool AnyIsNan(T x) { return any(isnan(x)); }
PF_EACH_SIZE(PF_BASICS)
