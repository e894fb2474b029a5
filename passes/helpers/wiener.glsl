#include "ycc.glsl"

uniform sampler2D band, kept, coarse;

// The denoised level below, with what is kept of this one's band.
vec3 with_band(vec2 pixel) {
    vec2 below = pixel / vec2(2 * textureSize(coarse, 0));
    vec3 detail = texelFetch(band, ivec2(pixel), 0).rgb * textureLod(kept, below, 0.0).rgb;
    return textureLod(coarse, below, 0.0).rgb + from_ycc(detail);
}
