#include <postfx/hash.glsl>
#include <postfx/color.glsl>

uniform float amount, density;
uniform int pattern;

vec4 effect(vec4 color, vec2 uv) {
    // The grid of grains is turned, by a 3-4-5 triangle in whole numbers, so that it never lines up with the pixels.
    ivec2 p = ivec2(uv * resolution);
    uint h = hash(ivec2(floor((vec2(4 * p.x + 3 * p.y, 4 * p.y - 3 * p.x) + 0.37) * (0.2 * density))), pattern);
    float noise = float(int(h >> 16) - int(h & 0xffffu)) * (2.45 / 65536.0);  // triangular, with a deviation of 1
    float level = clamp(luminance(color.rgb), 0.0, 1.0);
    return vec4(color.rgb + noise * amount * (0.3 + 2.8 * level * (1.0 - level)), color.a);
}
