// A function names a shape. An `inout` argument is one that it may change.
#include "common.glsl"

void paint_disk(inout vec3 c, vec2 p, vec2 centre, float radius, vec3 paint) {
    if (distance(p, centre) < radius) c = paint;
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred(uv);
    vec3 c = vec3(0.3);
    paint_disk(c, p, vec2(0.1, 0.3), 0.5, YELLOW);
    paint_disk(c, p, vec2(-0.8, -0.6), 1.5, BLUE);
    paint_disk(c, p, vec2(0.8, 0.0), 0.15, RED);
    return vec4(c, color.a);
}
