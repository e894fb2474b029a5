// Keeps the light above the threshold, at half size or less. Each pixel is judged before it is averaged, or a small light
// would flicker as it moved.
#include <postfx/color.glsl>

uniform float threshold, knee;

vec4 light(ivec2 corner, ivec2 offset) {
    vec4 c = finite(source_in_block(corner, offset));
    float brightness = max(c.r, max(c.g, c.b));
    float soft = clamp(brightness - threshold + knee, 0.0, 2.0 * knee);
    float excess = max(brightness - threshold, soft * soft * (0.25 / (knee + 1e-6)));
    vec3 kept = to_light(c.rgb) * (c.a * excess / (brightness + 1e-6));
#ifdef MARKS_HIGHLIGHTS
    return vec4(kept, luminance(kept) * clamp(1.0 - 1.0 / (brightness * brightness + 1e-6), 0.0, 1.0));
#else
    return vec4(kept, 1.0);
#endif
}

vec4 square(ivec2 corner, int x) {
    return 0.25 * (light(corner, ivec2(x, 0)) + light(corner, ivec2(x + 1, 0))
                 + light(corner, ivec2(x, 1)) + light(corner, ivec2(x + 1, 1)));
}

vec4 effect(vec4 color, vec2 uv) {
#ifdef QUARTER
    ivec2 low = 4 * ivec2(gl_FragCoord.xy), high = low + ivec2(0, 2);
    return 0.25 * (square(low, 0) + square(low, 2) + square(high, 0) + square(high, 2));
#else
    ivec2 p = 2 * ivec2(gl_FragCoord.xy);
    return square(ivec2(p.x & ~3, p.y), p.x & 2);
#endif
}
