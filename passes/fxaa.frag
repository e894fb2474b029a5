#include <postfx/color.glsl>

uniform float threshold;

float level(ivec2 pixel) {
    return luminance(source_pixel(pixel).rgb);
}

vec4 effect(vec4 color, vec2 uv) {
    ivec2 p = ivec2(uv * resolution);
    float here = luminance(color.rgb);
    float ne = level(p + 1), sw = level(p - 1), nw = level(p + ivec2(-1, 1)), se = level(p + ivec2(1, -1));
    float lowest = min(here, min(min(ne, sw), min(nw, se))), highest = max(here, max(max(ne, sw), max(nw, se)));

    // Along the edge is across the gradient. The shallower the edge, the longer its steps and the further we reach.
    vec2 along = vec2(sw + se - nw - ne, ne + se - nw - sw);
    vec2 reach = clamp(along / (min(abs(along.x), abs(along.y)) + 0.25 * length(along) + 1e-4), -3.0, 3.0) / resolution;
    vec3 inner = 0.5 * (source(uv + 0.25 * reach).rgb + source(uv - 0.25 * reach).rgb);
    vec3 wide = 0.5 * inner + 0.25 * (source(uv + 0.75 * reach).rgb + source(uv - 0.75 * reach).rgb);

    bool crossed_something = luminance(wide) < lowest || luminance(wide) > highest;
    return highest - lowest <= threshold ? color : vec4(crossed_something ? inner : wide, color.a);
}
