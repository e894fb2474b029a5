// With a shape as a mask from 0 to 1, colour can be painted on, added like light, or taken away like ink.
#include "shapes.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred(uv);
    vec3 c;
    if (uv.x < 1.0 / 3.0) {
        c = mix(vec3(0.3), BLUE, disk(p, vec2(-1.1, 0.3), 0.4));
        c = mix(c, RED, disk(p, vec2(-1.3, 0.0), 0.4));
        c = mix(c, YELLOW, disk(p, vec2(-1.05, -0.3), 0.4));
    } else if (uv.x < 2.0 / 3.0) {
        c = BLUE * disk(p, vec2(0.1, 0.3), 0.4);
        c += RED * disk(p, vec2(-0.1, 0.0), 0.4);
        c += YELLOW * disk(p, vec2(0.15, -0.3), 0.4);
    } else {
        c = 1.0 - BLUE * disk(p, vec2(1.1, 0.3), 0.4);
        c -= RED * disk(p, vec2(1.05, 0.0), 0.4);
        c -= YELLOW * disk(p, vec2(1.35, -0.25), 0.4);
    }
    return vec4(clamp(c, 0.0, 1.0), color.a);
}
