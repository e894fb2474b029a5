// step(edge, x) is 0 below the edge and 1 above: an `if` that is a number, and so can be scaled and multiplied.
#include "common.glsl"

vec4 effect(vec4 color, vec2 uv) {
    float y = centred(uv).y;
    int strip = int(5.0 * uv.x);
    float grey = step(0.2, y);
    if (strip == 1) grey = step(-0.2, y);
    if (strip == 2) grey = 1.0 - step(0.5, y);
    if (strip == 3) grey = 0.3 + 0.5 * step(-0.4, y);
    if (strip == 4) grey = step(-0.3, y) * (1.0 - step(0.2, y));
    return vec4(vec3(grey), color.a);
}
