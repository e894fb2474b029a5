#include <postfx/color.glsl>

uniform vec3 light, exponent;
uniform mat4x3 grade;

vec4 effect(vec4 color, vec2 uv) {
#if !defined(AT_DEFAULT_exposure) || !defined(AT_DEFAULT_temperature) || !defined(AT_DEFAULT_tint)
    color.rgb = to_srgb(to_linear(color.rgb) * light);
#endif
    color.rgb = clamp(grade * vec4(color.rgb, 1.0), 1e-20, 1000.0);
#ifndef AT_DEFAULT_gamma
    color.rgb = pow(color.rgb, exponent);
#endif
    return color;
}
