// The colour functions that both libraries have.
#include "shared.hlsl"

#define PF_COLOUR_CURVE(name, rule) \
    float name(float c) { return rule; } \
    float3 name(float3 c) { return float3(name(c.r), name(c.g), name(c.b)); } \
    float4 name(float4 c) { return float4(name(c.rgb), c.a); }
PF_COLOUR_CURVE(SRGBToLinear, c <= 0.04045 ? c / 12.92 : pow(abs(c + 0.055) / 1.055, 2.4))
PF_COLOUR_CURVE(LinearToSRGB, c <= 0.0031308 ? 12.92 * c : 1.055 * pow(abs(c), 1 / 2.4) - 0.055)

float Luminance(float3 c) { return dot(c, float3(0.2126729, 0.7151522, 0.072175)); }
float Luminance(float4 c) { return Luminance(c.rgb); }
float RotateHue(float hue, float low, float high) { return hue + high * (float(hue < low) - float(hue > high)); }
float3 FastTonemap(float3 c) { return c / (1 + Max3(c.r, c.g, c.b)); }
float3 FastTonemapInvert(float3 c) { return c / (1 - Max3(c.r, c.g, c.b)); }
float4 FastTonemap(float4 c) { return float4(FastTonemap(c.rgb), c.a); }
float4 FastTonemapInvert(float4 c) { return float4(FastTonemapInvert(c.rgb), c.a); }

float3 RgbToHsv(float3 c) {
    float top = Max3(c.r, c.g, c.b), span = top - Min3(c.r, c.g, c.b);
    float3 sixths = (c.gbr - c.brg) / (span + 1e-10) + float3(6, 2, 4);
    return float3(frac((top == c.r ? sixths.r : top == c.g ? sixths.g : sixths.b) / 6), span / (top + 1e-10), top);
}

float3 HsvToRgb(float3 hsv) {
    float3 ramps = abs(6 * frac(hsv.x - float3(0, 1, 2) / 3) - 3) - 1;
    return hsv.z * (1 + hsv.y * (saturate(ramps) - 1));
}
