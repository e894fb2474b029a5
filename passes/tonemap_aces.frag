#include "tonemap.glsl"

// Krzysztof Narkowicz's rational fit to the ACES curve.
vec4 effect(vec4 color, vec2 uv) {
    vec3 x = exposed(color);
    return vec4(to_srgb(min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0)), color.a);
}
