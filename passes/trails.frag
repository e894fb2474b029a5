#include <postfx/color.glsl>

uniform float half_life;

vec4 effect(vec4 color, vec2 uv) {
    color = premultiply(finite(color));
    float elapsed = time_step > 0.0 ? time_step : 1.0 / 30.0;  // for a caller who gives no time
    vec4 faded = mix(color, premultiply(finite(previous(uv))), exp2(-elapsed / max(half_life, 1e-4)));
    return unpremultiply(max(color, faded));
}
