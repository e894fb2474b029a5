// Four plain waves, their sum, and a wave of the sum. Three such waves out of step make the colours.
// `turn` and `quick_turn` are time and 1.7 times it, wrapped as in lesson 20.
#include "common.glsl"

uniform float turn, quick_turn;

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = 8.0 * centred(uv);
    vec4 waves = sin(vec4(p.x + turn, p.y + turn, p.x + p.y + turn, length(p) + quick_turn));
    float w = waves.x + waves.y + waves.z + waves.w;

    int strip = int(10.0 * uv.x);
    vec3 x = sin(w + vec3(0.0, PI / 2.0, PI));
    if (strip < 4) x = vec3(waves[strip]);
    if (strip == 4) x = vec3(w);
    if (strip == 5) x = vec3(sin(2.0 * w));
    return vec4(clamp(0.5 + 0.5 * x, 0.0, 1.0), color.a);
}
