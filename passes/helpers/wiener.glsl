#include "wiener_band.glsl"

uniform sampler2D kept, coarse;

// The denoised level below, with what is kept of this one's band.
vec3 with_band(vec2 pixel) {
    vec2 uv_below = pixel / vec2(2 * textureSize(coarse, 0));
    vec3 detail = band_at(ivec2(pixel)).rgb * textureLod(kept, uv_below, 0.0).rgb;
    return textureLod(coarse, uv_below, 0.0).rgb + from_ycc(detail);
}
