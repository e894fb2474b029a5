#include <postfx/color.glsl>

uniform vec3 dark_color = vec3(0.1, 0.05, 0.35);  // The shadows.
uniform vec3 light_color = vec3(1.0, 0.85, 0.45);  // The highlights.
uniform float balance = 0.5;  // 0.1..0.9 The brightness that lands half-way.

vec4 effect(vec4 color, vec2 uv) {
    float level = luminance(color.rgb);
    float lit = level * (1.0 - balance);
    return vec4(mix(dark_color, light_color, lit / (lit + (1.0 - level) * balance)), color.a);
}
