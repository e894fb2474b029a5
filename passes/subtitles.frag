#include <postfx/color.glsl>

uniform sampler2D sheet;  // the cues of the top, over those of the bottom
uniform ivec2 corner, extent;
uniform int lower_rows, upper_start;

vec4 effect(vec4 frame, vec2 uv) {
    ivec2 pixel = ivec2(uv * resolution), p = pixel - corner;
    bool is_upper = pixel.y >= upper_start;
    p.y = is_upper ? pixel.y - upper_start + lower_rows : p.y;
    ivec2 held = clamp(p, ivec2(0), extent - 1);
    vec4 top = texelFetch(sheet, held, 0);
    return p == held && (is_upper || p.y < lower_rows) && top.a > 0.0 ? over(top, frame) : frame;
}
