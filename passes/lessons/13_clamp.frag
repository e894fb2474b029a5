// clamp(x, low, high) holds a value within a range. It is min() and max() together.
#include "common.glsl"

vec4 effect(vec4 color, vec2 uv) {
    int strip = int(4.0 * uv.x);
    float grey = uv.y;
    if (strip == 1) grey = min(max(uv.y, 0.3), 0.6);
    if (strip == 2) grey = clamp(uv.y, 0.6, 0.8);
    if (strip == 3) grey = clamp(0.5 + 0.5 * cos(10.0 * PI * uv.y), 0.2, 0.8);
    return vec4(vec3(grey), color.a);
}
