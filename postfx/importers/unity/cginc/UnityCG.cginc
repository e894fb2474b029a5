// The parts of UnityCG.cginc that image effects use, written from Unity's documentation.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define unity_ColorSpaceLuminance half4(0.22, 0.707, 0.071, 0)
#define unity_ColorSpaceGrey half4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble half4(2, 2, 2, 2)

#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy

// There is no fog, one eye and one instance.
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG(coord, colour)
#define UNITY_APPLY_FOG_COLOR(coord, colour, fog)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UnityStereoScreenSpaceUVAdjust(uv, scale_and_offset) (uv)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UnityStereoClamp(uv, scale_and_offset) (uv)

struct appdata_img {
    float4 vertex : POSITION;
    half2 texcoord : TEXCOORD0;
};

struct appdata_base {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    fixed4 color : COLOR;
};

struct v2f_img {
    float4 pos : SV_POSITION;
    half2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img v) {
    v2f_img result;
    result.pos = UnityObjectToClipPos(v.vertex);
    result.uv = v.texcoord;
    return result;
}

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }
float4 ComputeScreenPos(float4 position) { return float4(0.5 * (position.xy + position.w), position.zw); }
float2 TransformViewToProjection(float2 v) { return mul((float2x2)pf_projection, v); }
#define ComputeNonStereoScreenPos ComputeScreenPos
#define ComputeGrabScreenPos ComputeScreenPos
float4 UnityPixelSnap(float4 position) { return position; }
float4 UnityWorldToClipPos(float3 position) { return UnityObjectToClipPos(position); }
float3 UnityObjectToViewPos(float3 position) { return position; }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(normal); }

half Luminance(half3 colour) { return dot(colour, unity_ColorSpaceLuminance.rgb); }
half LinearRgbToLuminance(half3 colour) { return dot(colour, half3(0.2126, 0.7152, 0.0722)); }
bool IsGammaSpace() { return true; }
float GammaToLinearSpaceExact(float x) { return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4); }
float LinearToGammaSpaceExact(float x) { return x <= 0.0031308 ? 12.92 * max(x, 0) : 1.055 * pow(x, 1 / 2.4) - 0.055; }
half3 GammaToLinearSpace(half3 c) {
    return half3(GammaToLinearSpaceExact(c.r), GammaToLinearSpaceExact(c.g), GammaToLinearSpaceExact(c.b));
}
half3 LinearToGammaSpace(half3 c) {
    return half3(LinearToGammaSpaceExact(c.r), LinearToGammaSpaceExact(c.g), LinearToGammaSpaceExact(c.b));
}
half3 DecodeHDR(half4 data, half4 instructions) { return data.rgb; }
fixed3 UnpackNormal(fixed4 stored) { return 2 * stored.xyz - 1; }

// A number below 1, stored as base-255 digits.
float2 EncodeFloatRG(float x) {
    float2 digits = frac(x * float2(1, 255));
    return digits - float2(digits.y / 255, 0);
}
float4 EncodeFloatRGBA(float x) {
    float4 digits = frac(x * float4(1, 255, 65025, 16581375));
    return digits - float4(digits.yzw / 255, 0);
}
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }

float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH LinearEyeDepth
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex.xyz).z
float3 DecodeViewNormalStereo(float4 stored) {  // the inverse of a stereographic projection
    float2 projected = 1.7777 * (2 * stored.xy - 1);
    float scale = 2 / (1 + dot(projected, projected));
    return float3(scale * projected, scale - 1);
}
void DecodeDepthNormal(float4 stored, out float depth, out float3 normal) {
    depth = DecodeFloatRG(stored.zw);
    normal = DecodeViewNormalStereo(stored);
}
#endif
