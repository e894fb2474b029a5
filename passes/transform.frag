#include <postfx/color.glsl>
#include "helpers/placing.glsl"

uniform bool mirror, flip;
uniform float rotate, zoom;
uniform vec2 move;
uniform vec4 background;

vec2 source_uv(vec2 uv) {
    vec2 p = unturned((uv - 0.5 - move) * resolution, rotate) * vec2(mirror ? -1.0 : 1.0, flip ? -1.0 : 1.0);
    return 0.5 + p / (zoom * resolution);
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 at = source_uv(uv);
    vec4 picture = source(at);
    float coverage = inside((at - 0.5) * zoom * resolution, zoom * resolution);
    return coverage == 1.0 ? picture : unpremultiply(mix(premultiply(background), premultiply(picture), coverage));
}
