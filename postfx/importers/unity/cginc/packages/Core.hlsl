// URP's library. The camera is that of a blit.
#include "Common.hlsl"
#include "GlobalSamplers.hlsl"

#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_MATRIX_I_V pf_identity
#define UNITY_MATRIX_I_P pf_identity
#define UNITY_MATRIX_I_VP pf_identity
#define _ScaledScreenParams _ScreenParams
#define _ScreenSize float4(_ScreenParams.xy, 1 / _ScreenParams.xy)
#define _TimeParameters float4(_Time.y, _SinTime.w, _CosTime.w, 0)

static const float4 _RTHandleScale = float4(1, 1, 1, 1);

struct VertexPositionInputs {
    float3 positionWS, positionVS;
    float4 positionCS, positionNDC;
};

float4 TransformObjectToHClip(float3 position) { return UnityObjectToClipPos(position); }
float4 TransformWorldToHClip(float3 position) { return UnityObjectToClipPos(position); }
float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformWorldToView(float3 position) { return position; }
float4 ComputeScreenPos(float4 position) { return float4(0.5 * (position.xy + position.w), position.zw); }
float4 GetScaledScreenParams() { return _ScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScreenParams.xy; }
float2 GetNormalizedScreenSpaceUV(float4 pixel) { return pixel.xy / _ScreenParams.xy; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }

VertexPositionInputs GetVertexPositionInputs(float3 position) {
    VertexPositionInputs result;
    result.positionWS = result.positionVS = position;
    result.positionCS = UnityObjectToClipPos(position);
    result.positionNDC = ComputeScreenPos(result.positionCS);
    return result;
}
