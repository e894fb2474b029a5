#include <postfx/color.glsl>

uniform sampler2D sheet;
uniform ivec2 corner, extent;

vec4 effect(vec4 frame, vec2 uv) {
    ivec2 p = ivec2(uv * resolution) - corner, held = clamp(p, ivec2(0), max(extent - 1, 0));
    vec4 top = texelFetch(sheet, held, 0);
    return p == held && extent.x > 0 && top.a > 0.0 ? over(top, frame) : frame;
}
