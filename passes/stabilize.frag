#include <postfx/color.glsl>
#include <postfx/sampling.glsl>

uniform sampler2D picture;
uniform vec2 move;  // in frame heights
uniform float turn, closer;
uniform vec4 active_picture;  // bars lie outside it, and stay where they are

vec2 source_uv(vec2 uv) {
    vec2 shape = vec2(resolution.x / resolution.y, 1.0), p = (uv - 0.5) * shape / closer - move;
    if (uv != clamp(uv, active_picture.xy, active_picture.zw)) {
        return uv;
    }
    return 0.5 + (cos(turn) * p + sin(turn) * vec2(p.y, -p.x)) / shape;
}

vec4 effect(vec4 color, vec2 uv) {
    return closer == 1.0 ? color : bounded(bicubic(picture, source_uv(uv)));
}
