#include "ycc.glsl"

uniform sampler2D level, below;

// What a level of the pyramid has at a pixel that the level below has not. Alpha is the level's own.
vec4 band_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), textureSize(level, 0) - 1);
    vec4 here = texelFetch(level, pixel, 0);
    vec3 smoothed = textureLod(below, (vec2(pixel) + 0.5) / vec2(2 * textureSize(below, 0)), 0.0).rgb;
    return vec4(to_ycc(here.rgb - smoothed), here.a);
}
