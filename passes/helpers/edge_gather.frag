#include <postfx/color.glsl>
#include "edge.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec4 around = person_around(uv, 1.3);
    float sure = min(min(around.x, around.y), min(around.z, around.w));
    return vec4(finite(color).rgb, max(sure * sure * sure, 1e-3));
}
