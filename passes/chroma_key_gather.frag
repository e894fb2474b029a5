#include "chroma_key_distance.glsl"

uniform bool is_screen;
uniform vec2 reach;  // in uv

// The colour, and in alpha how surely it is the screen alone, or else the subject alone.
vec4 effect(vec4 color, vec2 uv) {
    vec3 c = finite(color).rgb;
    float sure = 1.0, leaning = lean(c), uneven = 0.0;
    for (int n = 0; n < 5; n++) {
        vec2 side = n == 4 ? vec2(0.0) : vec2(n & 1, n >> 1) * 2.0 - 1.0;
        vec3 near = finite(source(uv + side * reach)).rgb;
        float matte = rough_matte(near);
        sure = min(sure, is_screen ? 1.0 - matte : matte);
        uneven = max(uneven, abs(lean(near) - leaning));
    }
    // Where the two mix, the lean changes from pixel to pixel. Of the subject, what leans least is the purest.
    float pure = is_screen ? exp(-20.0 * uneven) : exp(-6.0 * max(leaning + uneven, 0.0));
    return vec4(c, sure * max(pure, 0.01) * color.a);
}
