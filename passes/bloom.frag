#include <postfx/color.glsl>

uniform sampler2D glow;
uniform vec2 glow_scale;
uniform vec3 gain;

vec4 effect(vec4 color, vec2 uv) {
    color = finite(color);
    return vec4(add_light(color.rgb, gain * textureLod(glow, uv * glow_scale, 0.0).rgb), color.a);
}
