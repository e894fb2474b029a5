// What Unity gives every shader without an include, for a blit on OpenGL in gamma space.
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define SHADER_TARGET 35
#define UNITY_VERSION 202130
#define UNITY_COLORSPACE_GAMMA 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define sampler2D_float sampler2D
#define sampler2D_half sampler2D
#define sampler3D_float sampler3D
#define sampler3D_half sampler3D

#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(coord) coord
#define UNITY_SAMPLE_DEPTH(value) (value).r
#define SAMPLE_DEPTH_TEXTURE(tex, uv) (tex2D(tex, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(tex, uv) (tex2Dproj(tex, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(tex, uv) (tex2Dlod(tex, uv).r)
#define SAMPLE_RAW_DEPTH_TEXTURE(tex, uv) tex2D(tex, uv)
#define UNITY_DECLARE_DEPTH_TEXTURE(tex) sampler2D tex
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(tex) sampler2D tex;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(tex, uv) tex2D(tex, uv)
#define UNITY_DECLARE_TEX2D(tex) Texture2D tex; SamplerState sampler##tex
#define UNITY_DECLARE_TEX2D_NOSAMPLER(tex) Texture2D tex
#define UNITY_SAMPLE_TEX2D(tex, uv) tex.Sample(sampler##tex, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER(tex, other, uv) tex.Sample(sampler##other, uv)
#define UNITY_SAMPLE_1CHANNEL(tex, uv) (tex2D(tex, uv).a)
#define CBUFFER_START(name)
#define CBUFFER_END

float4 _Time, _SinTime, _CosTime, unity_DeltaTime, _ScreenParams, _WorldSpaceLightPos0;
static const float4 _ProjectionParams = float4(1, 0.3, 1000, 0.001);
static const float4 _ZBufferParams = float4(-3332.3, 3333.3, -3.3323, 3.3333);
static const float4 unity_OrthoParams = float4(1, 1, 0, 0);
static const float3 _WorldSpaceCameraPos = float3(0, 0, 0);
static const float4 unity_FogColor = float4(0, 0, 0, 0);
static const int unity_StereoEyeIndex = 0;

// A blit draws the square from (0, 0) to (1, 1) through an orthographic projection.
static const float4x4 pf_projection = float4x4(2, 0, 0, -1, 0, 2, 0, -1, 0, 0, -0.02, 0, 0, 0, 0, 1);
static const float4x4 pf_identity = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
#define UNITY_MATRIX_MVP pf_projection
#define UNITY_MATRIX_VP pf_projection
#define UNITY_MATRIX_P pf_projection
#define UNITY_MATRIX_M pf_identity
#define UNITY_MATRIX_V pf_identity
#define UNITY_MATRIX_MV pf_identity
#define UNITY_MATRIX_IT_MV pf_identity
#define UNITY_MATRIX_TEXTURE0 pf_identity
#define unity_ObjectToWorld pf_identity
#define unity_WorldToObject pf_identity
#define unity_CameraProjection pf_projection
#define unity_CameraInvProjection pf_identity
#define unity_CameraToWorld pf_identity
#define unity_WorldToCamera pf_identity
#define _Object2World pf_identity
#define _World2Object pf_identity

float4 UnityObjectToClipPos(float3 position) { return mul(pf_projection, float4(position, 1)); }
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }
