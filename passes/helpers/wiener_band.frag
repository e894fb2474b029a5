#include "ycc.glsl"

uniform sampler2D below;

vec4 effect(vec4 color, vec2 uv) {
    vec3 smoothed = textureLod(below, gl_FragCoord.xy / vec2(2 * textureSize(below, 0)), 0.0).rgb;
    return vec4(to_ycc(color.rgb - smoothed), color.a);
}
