// Order matters. The left turns and then moves; the right moves and then turns.
#include "shapes.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred_in_strip(uv, 2.0);
    mat2 turn = rotation(-0.6);
    vec2 move = vec2(0.4, 0.5);
    vec2 frames[3] = uv.x < 0.5 ? vec2[](p, turn * p, turn * p - move) : vec2[](p, p - move, turn * (p - move));
    vec3 paints[3] = vec3[](BLUE, RED, YELLOW);

    vec3 c = vec3(1.0);
    for (int i = 0; i < 3; i++) c = mix(c, paints[i], 0.3 * grid(frames[i]));
    for (int i = 0; i < 3; i++) c = mix(c, paints[i], rectangle(frames[i], vec2(-0.1, -0.2), vec2(0.1, 0.2)));
    return vec4(clamp(c, 0.0, 1.0), color.a);
}
