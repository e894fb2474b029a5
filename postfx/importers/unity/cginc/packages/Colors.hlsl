// The Post Processing package's.
#include "StdLib.hlsl"
#include "shared_colour.hlsl"

float3 RgbToYCbCr(float3 c) {
    float y = dot(c, float3(0.299, 0.587, 0.114));
    return float3(y, (c.br - y) / float2(1.772, 1.402));
}

float3 YCbCrToRgb(float3 c) { return c.x + float3(1.402 * c.z, -0.344136 * c.y - 0.714136 * c.z, 1.772 * c.y); }
float3 Contrast(float3 c, float middle, float slope) { return middle + slope * (c - middle); }
float3 Saturation(float3 c, float amount) { return Luminance(c) + amount * (c - Luminance(c)); }
