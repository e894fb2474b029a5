#include <postfx/color.glsl>

uniform int frames, way;

const int DOWN = 0, UP = 1, LEFT = 2, RIGHT = 3;

vec4 effect(vec4 color, vec2 uv) {
    float outward = length((uv - 0.5) * resolution) / length(0.5 * resolution);
    float along = way == DOWN ? 1.0 - uv.y : way == UP ? uv.y
        : way == LEFT ? 1.0 - uv.x : way == RIGHT ? uv.x : outward;
    float age = along * float(frames);
    vec4 newer = finite(source_at(uv, -int(age))), older = finite(source_at(uv, -int(age) - 1));
    return unpremultiply(mix(premultiply(newer), premultiply(older), fract(age)));
}
