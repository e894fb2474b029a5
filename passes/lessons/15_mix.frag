// mix(a, b, t) goes from a to b as t goes from 0 to 1, for numbers and colours alike.
#include "common.glsl"

vec4 effect(vec4 color, vec2 uv) {
    int strip = int(5.0 * uv.x);
    vec3 c = vec3(0.25);
    if (strip == 1) c = vec3(0.2 * (1.0 - uv.y) + 0.7 * uv.y);
    if (strip == 2) c = vec3(mix(0.2, 0.7, uv.y));
    if (strip == 3) c = mix(BLUE, RED, uv.y);
    if (strip == 4) c = mix(BLUE, RED, smoothstep(0.5, 0.6, uv.y));
    return vec4(c, color.a);
}
