// A disk is every point nearer to its centre than its radius.
#include "common.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred(uv);
    vec3 c = vec3(1.0);
    if (length(p) < 0.8) c = BLUE;
    if (length(p) < 0.3) c = YELLOW;
    if (distance(p, vec2(0.9, -0.4)) < 0.6) c = RED;
    return vec4(c, color.a);
}
