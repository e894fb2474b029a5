// Shrinking the coordinates enlarges the shapes, and their soft edges with them.
#include "shapes.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = centred(uv);
    vec2 q = 0.3 * p;
    vec3 c = mix(vec3(1.0), BLUE, 0.5 * grid(p));
    c = mix(c, RED, grid(q));
    c = mix(c, RED, disk(q, vec2(0.0), 0.1));
    c = mix(c, BLUE, disk(p, vec2(0.0), 0.1));
    c = mix(c, BLUE, rectangle(p, vec2(-0.5, 0.0), vec2(-0.2, 0.2)));
    c = mix(c, RED, rectangle(q, vec2(-0.5, 0.0), vec2(-0.2, 0.2)));
    return vec4(clamp(c, 0.0, 1.0), color.a);
}
