// For each cell: its colour, and in alpha the place of its character among all.
#include <postfx/color.glsl>

uniform float gamma;
uniform int glyph_count;

vec4 effect(vec4 color, vec2 uv) {
    vec3 cell = min(color.rgb, 1.0);
    float level = luminance(cell), weight = gamma == 2.0 ? sqrt(level) : pow(level + 1e-6, 1.0 / gamma);
    return vec4(cell, (min(floor(weight * float(glyph_count)), float(glyph_count - 1)) + 0.5) / float(glyph_count));
}
