// A shader may include this and not use it. One that does use it is refused.
#include "Core.hlsl"

Texture2D _CameraNormalsTexture;
SamplerState sampler_CameraNormalsTexture;

float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.Sample(sampler_CameraNormalsTexture, uv).rgb; }
