#include "helpers/glow.glsl"
#include "helpers/wide.glsl"

uniform sampler2D glow, scene;
uniform vec2 glow_scale;
uniform vec3 gain;
uniform float adapt, squint;

vec3 adapted(vec3 color, vec3 light) {
    float glare = texelFetch(scene, ivec2(0), 0).r;
    vec3 lit = add_light(color, light * (1.0 - adapt * squint * glare));
    return mix(lit, rolled_off(color, lit, 1.0 - 0.5 * sqrt(glare)), adapt);
}

vec4 effect(vec4 color, vec2 uv) {
    color = finite(color);
    vec4 spread = max(wide(glow, uv, glow_scale), 0.0);
    vec3 light = gain * spread.rgb;
#ifdef PF_EXTENDED
    // The glow of light above white is real, and is not held back.
    float real = clamp(spread.a / (luminance(spread.rgb) + 1e-6), 0.0, 1.0);
    return vec4(add_light(adapted(color.rgb, (1.0 - real) * light), real * light), color.a);
#else
#ifdef KEEPS_LIGHT
    return vec4(add_light(color.rgb, light), color.a);
#else
    return vec4(adapted(color.rgb, light), color.a);
#endif
#endif
}
