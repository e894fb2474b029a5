#include <postfx/color.glsl>

uniform float amount, radius;

vec4 effect(vec4 color, vec2 uv) {
    vec2 a = 0.5 * radius / resolution, b = vec2(a.x, -a.y);
    vec4 soft = 0.25 * (source(uv + a) + source(uv - a) + source(uv + b) + source(uv - b));
    // Brightness only, so that edges grow no coloured fringe; and large steps gain less, so that they grow no halo.
    float detail = luminance(color.rgb - soft.rgb);
    return vec4(color.rgb + amount * detail / (1.0 + 5.0 * abs(detail)), color.a);
}
