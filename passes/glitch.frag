#include <postfx/hash.glsl>

uniform float amount, blocks;
uniform int pattern;

// How far a band moves sideways: not at all, unless it is one of the unlucky share.
float tear(float v, float bands, float share) {
    uint h = hash(ivec2(v * bands, bands), pattern);
    return unit(h) < share ? unit(h << 16) - 0.5 : 0.0;
}

vec4 effect(vec4 color, vec2 uv) {
    float burst = amount * (0.45 + 0.9 * random(pattern, 1));
    float shift = burst * (0.3 * tear(uv.y, 11.0, 0.45 * burst) + 0.12 * tear(uv.y, 67.0, 0.4 * burst));

    uint block = hash(ivec2(uv * vec2(5.0 * resolution.x / resolution.y, 22.0)), ~pattern);
    bool astray = unit(block) < 0.16 * blocks * burst;
    vec2 p = uv + vec2(shift, 0.0) + (astray ? 0.2 * vec2(unit(block << 12), unit(block << 20)) - 0.1 : vec2(0.0));

    vec2 split = vec2(0.006 * burst + 0.25 * abs(shift), 0.0);
    p.x = fract(p.x);
    vec3 torn = vec3(source(p + split).r, source(p).g, source(p - split).b);
    return vec4(astray && (block & 1u) == 0u ? torn.gbr : torn, color.a);
}
