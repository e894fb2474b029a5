// Three acts: the sun rises (5 s), a boat crosses (10 s), and night closes in (5 s).
#include <postfx/sdf.glsl>
#include <postfx/easing.glsl>

uniform float t;

const vec3 NIGHT = vec3(0.09, 0.13, 0.25), CREAM = vec3(0.98, 0.93, 0.80), GOLD = vec3(0.98, 0.76, 0.30);
const vec3 RED = vec3(1.0, 0.329, 0.298), BLUE = vec3(0.216, 0.471, 0.698);
const float HORIZON = -0.28;

vec4 effect(vec4 color, vec2 uv) {
    float aspect = resolution.x / resolution.y, pixel = 2.0 / resolution.y;
    vec2 p = (2.0 * uv - 1.0) * vec2(aspect, 1.0);
    float day = ease_smoothstep(act(t, 0.0, 5.0)) - ease_smoothstep(act(t, 15.0, 5.0));
    float voyage = act(t, 5.0, 10.0);

    // Daylight is a disk around the sun, with rings that travel outward.
    vec2 from_sun = p - vec2(0.22 * aspect, mix(HORIZON - 0.1, 0.3, day));
    float sun = sd_circle(from_sun, 0.3);
    float daylight = sun - 0.12 - day * day * (1.3 * aspect + 1.0);
    vec2 star = sd_repeat(sd_rotate(p, 0.5), vec2(0.34));
    vec3 c = mix(NIGHT, CREAM, sd_fill(sd_union(daylight, sd_box(star, vec2(0.007))), pixel));
    float rings = sd_outline(sd_repeat(vec2(sun - 0.05 * t), vec2(0.125)).x, 0.07 - 0.085 * sun);
    c = mix(c, GOLD, sd_fill(sd_intersection(rings, daylight), pixel));
    c = mix(c, RED, sd_fill(sun, pixel));

    vec2 shore = p - vec2(-0.5 * aspect, HORIZON);
    float near_peak = sd_triangle(shore, 0.62, 0.45 + 0.4 * day);
    float far_peak = sd_triangle(shore - vec2(0.5, 0.0), 0.45, 0.3 + 0.22 * day);
    c = mix(c, BLUE, sd_fill(sd_subtraction(far_peak, near_peak - 0.02), pixel));
    c = mix(c, mix(BLUE, NIGHT, 0.4 + 0.6 * day), sd_fill(near_peak, pixel));

    // The sea is rows of dashes that slide in turn. They take the sun's colour below it.
    float row = floor((HORIZON - p.y) / 0.12);
    vec2 wave = vec2(p.x + (mod(row, 2.0) - 0.5) * 0.1 * t + 0.19 * row, p.y - HORIZON + 0.06);
    float dashes = sd_segment(sd_repeat(wave, vec2(0.5, 0.12)), vec2(-0.13, 0.0), vec2(0.13, 0.0)) - 0.012;
    vec3 glint = mix(mix(BLUE, CREAM, 0.5 * day), GOLD, sd_fill(abs(from_sun.x) - 0.3 - 0.03 * row, pixel));
    c = mix(c, mix(mix(NIGHT, BLUE, 0.25 + 0.75 * day), glint, sd_fill(dashes, pixel)), sd_fill(p.y - HORIZON, pixel));

    vec2 deck = sd_rotate(p - vec2((2.0 * voyage - 1.0) * (aspect + 0.4), -0.55), 0.16 * abs(loop(t, 2.0) - 1.0) - 0.08);
    c = mix(c, NIGHT, sd_fill(sd_intersection(sd_circle(deck - vec2(0.0, 0.2), 0.33), deck.y), pixel));
    float sails = sd_subtraction(sd_triangle(deck - vec2(0.0, 0.03), 0.24, 0.55), abs(deck.x) - 0.012);
    c = mix(c, deck.x > 0.0 ? RED : vec3(1.0), sd_fill(sails, pixel));

    float margin = -sd_box(p, vec2(aspect, 1.0) - 0.1) + 0.04;
    return vec4(mix(c, CREAM, sd_fill(margin, pixel)), color.a);
}
