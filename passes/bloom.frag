#include <postfx/color.glsl>

uniform sampler2D glow;
uniform vec2 glow_scale;
uniform float intensity;
uniform vec3 tint;

vec4 effect(vec4 color, vec2 uv) {
    vec3 base = finite(color).rgb;
    vec3 light = textureLod(glow, uv * glow_scale, 0.0).rgb * (tint * tint * intensity * 2.0);
    vec3 lit = to_srgb(to_linear(base) + light);
    return vec4(mix(base, lit, greaterThan(light, vec3(0.0))), finite(color).a);
}
