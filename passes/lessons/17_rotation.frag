// To turn a shape, turn the coordinates the other way. Blue is drawn in p, and the same shapes in red in q.
#include "shapes.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred(uv);
    vec2 q = rotation(-0.2 * PI) * p;
    vec3 c = mix(vec3(1.0), BLUE, 0.4 * grid(p));
    c = mix(c, RED, grid(q));
    c = mix(c, BLUE, disk(p, vec2(1.0, 0.0), 0.2));
    c = mix(c, RED, disk(q, vec2(1.0, 0.0), 0.2));
    c = mix(c, BLUE, rectangle(p, vec2(-0.8, 0.2), vec2(-0.5, 0.4)));
    c = mix(c, RED, rectangle(q, vec2(-0.8, 0.2), vec2(-0.5, 0.4)));
    return vec4(clamp(c, 0.0, 1.0), color.a);
}
