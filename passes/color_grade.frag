#include <postfx/color.glsl>

uniform vec3 light, exponent;
uniform mat4x3 grade;

#ifdef TONED
uniform float shadows, highlights, vibrance, knee, bend;

vec3 shouldered(vec3 c) {
    vec3 excess = max(c - knee, 0.0);
    return c - excess + excess / (1.0 + bend * excess);
}

// Most of a change of tone scales the colour, which keeps its hue and saturation. No tone passes another.
vec3 toned(vec3 c) {
    float level = clamp(luminance(c), 0.0, 1.0), dark = 1.0 - level;
    float ratio = (shadows > 0.0 ? 1.4 : 0.8) * shadows * dark * dark * dark + 0.95 * highlights * level * level * dark;
    c += ratio * mix(c, vec3(level), 0.35);

    float top = max(c.r, max(c.g, c.b)), chroma = top - min(c.r, min(c.g, c.b));
    float skin = clamp(5.0 * min(c.r - c.g, c.g - c.b + 0.1 * chroma) / (chroma + 0.02), 0.0, 1.0);
    float dullness = clamp(1.0 - chroma / (top + 0.05), 0.0, 1.0);
    return c + (c - luminance(c)) * vibrance * dullness * (1.0 - 0.8 * skin);
}
#endif

vec4 effect(vec4 color, vec2 uv) {
    vec3 outside = min(color.rgb, 0.0);
#ifdef LIT
    color.rgb = to_linear(color.rgb) * light;
#ifdef TONED
#ifdef PF_EXTENDED
    color.rgb = shouldered(min(color.rgb, light)) + max(color.rgb - light, 0.0);  // highlights stay above white
#else
    color.rgb = shouldered(color.rgb);
#endif
#endif
    color.rgb = to_srgb(color.rgb);
#endif
#ifdef TONED
    color.rgb = toned(color.rgb);
#endif
    vec3 graded = grade * vec4(color.rgb, 1.0);
    color.rgb = clamp(graded, 1e-20, 1000.0);
#ifndef AT_DEFAULT_gamma
    color.rgb = pow(color.rgb, exponent);
#endif
#ifdef PF_EXTENDED
    color.rgb += max(min(graded, 0.0), outside);  // a wide colour stays, and no new one is made
#endif
    return color;
}
