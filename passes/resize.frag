#include "helpers/lanczos.glsl"

uniform sampler2D rows;  // already at the new width, and premultiplied
uniform bool is_same_size;

vec4 effect(vec4 color, vec2 uv) {
    if (is_same_size) return texelFetch(rows, ivec2(uv * resolution), 0);
    vec4 mixed = resampled(rows, uv, ivec2(0, 1), false);
#ifndef PF_EXTENDED
    mixed = max(mixed, 0.0);
#endif
    return vec4(unpremultiply(mixed).rgb, clamp(mixed.a, 0.0, 1.0));
}
