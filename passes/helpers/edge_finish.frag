#include <postfx/color.glsl>
#include "edge.glsl"

uniform vec2 scale;

vec4 effect(vec4 color, vec2 uv) {
    // The wide part is for the light that wraps round the edge.
    vec4 around = 0.4 * person_around(uv, 0.5) + 0.4 * person_around(uv, 1.2) + 0.2 * person_around(uv, 3.0);
    return vec4(unpremultiply(source(uv * scale)).rgb, dot(around, vec4(0.25)));
}
