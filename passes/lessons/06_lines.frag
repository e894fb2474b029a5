// A shader cannot draw a line. Each pixel asks whether it lies on one, and later answers cover earlier ones.
#include "common.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec3 c = vec3(1.0);
    if (uv.x > 0.54 && uv.x < 0.55) c = BLUE;
    if (abs(uv.x - 0.4) < 0.003) c = RED;
    if (abs(uv.y - 0.6) < 0.01) c = YELLOW;
    return vec4(c, color.a);
}
