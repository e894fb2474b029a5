#include <postfx/color.glsl>
#include "edge.glsl"

uniform vec2 scale;

vec4 effect(vec4 color, vec2 uv) {
    return vec4(unpremultiply(source(uv * scale)).rgb, dot(person_around(uv, 0.5) + person_around(uv, 1.2), vec4(0.125)));
}
