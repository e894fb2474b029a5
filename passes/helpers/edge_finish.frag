#include <postfx/color.glsl>
#include "edge.glsl"

uniform vec2 scale;

vec4 effect(vec4 color, vec2 uv) {
    return vec4(unpremultiply(source(uv * scale)).rgb, dot(person_around(uv, 0.8) + person_around(uv, 2.6), vec4(0.125)));
}
