#include <postfx/hash.glsl>
#include "helpers/glyph_atlas.glsl"
#include "helpers/ink.glsl"

uniform float rows, period, erase, white, reveal;
uniform vec3 color;
uniform int seed, changes;
uniform float change_fraction, fall;

vec4 effect(vec4 frame, vec2 uv) {
    vec2 grid = uv * vec2(resolution.x / resolution.y, 1.0) * rows;
    ivec2 cell = ivec2(grid);
    vec2 point = fract(grid);

    uint identity = hash(cell, seed);
    uint pick = hash(identity + uint(changes) + uint(change_fraction + unit(identity) >= 1.0));
    // One glyph in four is mirrored, and one in eight makes half a turn.
    uint pose = pick & 7u;
    point = vec2(pose < 3u ? 1.0 - point.x : point.x, pose == 0u ? 1.0 - point.y : point.y);
    float coverage = glyph(int(unit(pick) * float(glyph_count)), point);

    float brightness = clamp(1.0 - fract(uv.y * period + fall + random(cell.x, ~seed)) * erase, 0.0, 1.0);
    float head = clamp((brightness - white) / max(1.0 - white, 1e-6), 0.0, 1.0);

#ifndef AT_DEFAULT_reveal
    float light = smoothstep(0.1, 0.9, dot(frame.rgb, vec3(0.2126, 0.7152, 0.0722)));
    brightness = mix(brightness, mix(0.5 * brightness * brightness, 0.7 + 0.3 * brightness, light), reveal);
    frame.rgb = mix(frame.rgb, 0.16 * light * color, reveal);
#endif
#ifdef ADAPTS
    float inked = is_lit() * needs_ink(frame.rgb);
#else
    float inked = 0.0;
#endif
    vec3 mark = mix(mix(color, vec3(1.0), head), color * (0.58 - 0.36 * brightness * brightness), inked);
    // Dark on light looks thinner than light on dark.
    float weight = min(brightness * (1.0 + 1.5 * inked), 1.0) * min(coverage * (1.0 + 0.9 * inked), 1.0);
    return vec4(mix(frame.rgb, mark, weight), frame.a);
}
