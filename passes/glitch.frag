#include <postfx/hash.glsl>

uniform float amount, blocks;
uniform int pattern;

// How far a band moves sideways: not at all, unless it is one of the unlucky share.
float tear(float v, float bands, float share) {
    uint h = hash(ivec2(v * bands, bands), pattern);
    return unit(h) < share ? unit(h << 16) - 0.5 : 0.0;
}

float burst() {
    return amount * (0.45 + 0.9 * random(pattern, 1));
}

float shift(vec2 uv) {
    return burst() * (0.3 * tear(uv.y, 11.0, 0.45 * burst()) + 0.12 * tear(uv.y, 67.0, 0.4 * burst()));
}

uint block(vec2 uv) {
    return hash(ivec2(uv * vec2(5.0 * resolution.x / resolution.y, 22.0)), ~pattern);
}

bool is_astray(vec2 uv) {
    return unit(block(uv)) < 0.16 * blocks * burst();
}

vec2 source_uv(vec2 uv) {
    vec2 leap = is_astray(uv) ? 0.2 * vec2(unit(block(uv) << 12), unit(block(uv) << 20)) - 0.1 : vec2(0.0);
    vec2 p = uv + vec2(shift(uv), 0.0) + leap;
    return vec2(fract(p.x), clamp(p.y, 0.0, 1.0));
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = source_uv(uv), split = vec2(0.006 * burst() + 0.25 * abs(shift(uv)), 0.0);
    vec4 middle = source(p);
    vec3 torn = vec3(source(p + split).r, middle.g, source(p - split).b);
    return vec4(is_astray(uv) && (block(uv) & 1u) == 0u ? torn.gbr : torn, middle.a);
}
