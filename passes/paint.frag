#include "helpers/quad.glsl"

uniform sampler2D patches;
uniform vec2 reach;
uniform float hardness;

// A patch counts for more if it is calm, and if it is like this pixel, which keeps eyes and outlines where they are.
vec4 weighed(vec2 at, vec3 own) {
    vec4 dab = textureLod(patches, at, 0.0);
    vec3 apart = dab.rgb - own;
    float deviation = 0.5 * dab.a * dab.a;
    float weight = 0.01 / (deviation * deviation + 0.12 * dot(apart, apart) + 2e-5);
    weight *= mix(1.0, weight * weight, hardness * hardness);
    return weight * vec4(dab.rgb, 1.0);
}

vec4 opposites(vec2 uv, vec2 direction, vec3 own) {
    return weighed(uv + reach * direction, own) + weighed(uv - reach * direction, own);
}

vec4 effect(vec4 color, vec2 uv) {
    vec3 own = clamp(color.rgb, 0.0, 1.0);
    uv = smooth_uv(uv);
    vec4 sum = opposites(uv, vec2(0.966, 0.259), own) + opposites(uv, vec2(0.259, 0.966), own)
             + opposites(uv, vec2(-0.707, 0.707), own);
    return vec4(sum.rgb / sum.a, color.a);
}
