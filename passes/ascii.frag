#include <postfx/color.glsl>
#include "helpers/glyph_atlas.glsl"

uniform sampler2D cells;
uniform vec2 grid;
uniform float saturation, backdrop, shading;

vec4 effect(vec4 color, vec2 uv) {
    vec4 cell = texelFetch(cells, ivec2(uv * grid), 0);
    float level = luminance(cell.rgb);
    int index = int(cell.a * float(glyph_count));
    float coverage = glyph(index, (fract(uv * grid) - 0.5) * vec2(0.85, 1.0) + 0.5);
    // The character's weight already carries the brightness, so its ink is lifted.
    vec3 hue = max(mix(vec3(level), cell.rgb, saturation), 0.0);
    vec3 ink = hue / (0.1 + 0.8 * max(hue.r, max(hue.g, hue.b)));
    ink *= mix(1.0, 0.2 + level, shading);
    return vec4(mix(backdrop * hue, ink, coverage), color.a);
}
