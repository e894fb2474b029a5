// Anything can depend on time. `time` itself would do here, but a float grows coarse after some hours, so this lesson
// is given it already wrapped: `beat` is time mod 2, and `turn` is time mod 2 pi.
#include "shapes.glsl"

uniform float beat, turn;

float box(vec2 p, vec2 half_size) {
    return rectangle(p, -half_size, half_size);
}

vec4 effect(vec4 color, vec2 uv) {
    int strip = int(5.0 * uv.x);
    vec2 p = centred_in_strip(uv, 5.0);
    vec3 c = vec3(0.5 - 0.1 * abs(float(strip - 2)));
    if (strip == 0) {
        c = mix(c, BLUE, disk(p, vec2(0.0, beat - 1.0), 0.1));
    } else if (strip == 1) {
        c = mix(c, BLUE, disk(p, vec2(0.0, 0.8 * sin(PI * beat)), 0.15 + 0.05 * sin(8.0 * turn)));
    } else if (strip == 2) {
        vec2 centre = vec2(0.2 * cos(5.0 * turn), 0.3 * sin(5.0 * turn));
        c = mix(c, mix(BLUE, RED, 0.5 + 0.5 * sin(turn)), box(p - centre, vec2(0.1)));
    } else if (strip == 3) {
        for (int i = 0; i < 10; i++) {
            float y = 0.2 * float(i) - 1.0;
            vec2 centre = vec2(0.2 * cos(5.0 * turn + PI * y), y);
            c = mix(c, BLUE, box(rotation(3.0 * turn + y) * (p - centre), vec2(0.06)));
        }
    } else {
        float s = 2.0 * beat;
        float angle = (floor(s) + smoothstep(0.0, 0.5, fract(s))) * PI / 2.0;  // move, then wait
        vec2 centre = vec2(-0.2 * cos(angle), 0.3 * sin(angle));
        c = mix(c, BLUE, box(p - centre, 0.1 + vec2(0.03, -0.03) * sin(20.0 * turn)));
    }
    return vec4(c, color.a);
}
