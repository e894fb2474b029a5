#include "helpers/quad.glsl"

uniform sampler2D fit;
uniform float amount;

vec4 effect(vec4 color, vec2 uv) {
    vec4 line = textureLod(fit, smooth_uv(uv), 0.0);
    return vec4(mix(color.rgb, line.rgb + line.a * color.rgb, amount), color.a);
}
