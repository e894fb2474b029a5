// Another frame, moved to match this one. Alpha is the squared difference, from 0 to 16 times what noise would give.
#include <postfx/color.glsl>
#include <postfx/sampling.glsl>
#include "ycc.glsl"

uniform sampler2D other, motion;
uniform float variance;

vec4 effect(vec4 color, vec2 uv) {
    vec2 moved = texelFetch(motion, ivec2(uv * vec2(textureSize(motion, 0))), 0).xy;
#ifdef SHARP
    vec4 there = finite(bicubic(other, uv - moved));
#else
    vec4 there = finite(textureLod(other, uv - moved, 0.0));
#endif
    vec4 difference = there - finite(color);
    float luma = to_ycc(difference.rgb).x;
    return vec4(there.rgb, min(luma * luma / (16.0 * variance) + 4.0 * difference.a * difference.a, 1.0));
}
