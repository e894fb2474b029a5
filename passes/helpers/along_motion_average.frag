// OTHERS is a call of weighted() for each of the other frames.
#include <postfx/color.glsl>

vec4 weighted(sampler2D aligned, sampler2D trust, vec2 uv, inout float squares) {
    vec4 other = finite(texelFetch(aligned, ivec2(gl_FragCoord.xy), 0));
    vec2 misfit = textureLod(trust, gl_FragCoord.xy / vec2(4 * textureSize(trust, 0)), 0.0).xy * vec2(8.0, 32.0);
    float excess = max(misfit.x - 1.1, 0.0) / 0.9 + max(misfit.y - 1.5, 0.0) / 3.5;
    float weight = max(1.0 - 0.5 * excess, 0.0);
    weight *= weight * weight * min(2.5 - 2.5 * other.a, 1.0);  // the last keeps out a ghost of something small
    squares += weight * weight;
    return weight * vec4(other.rgb, 1.0);
}

vec4 effect(vec4 color, vec2 uv) {
    float squares = 1.0;
    vec4 sum = vec4(finite(color).rgb, 1.0) OTHERS;
    return vec4(sum.rgb / sum.a, squares / (sum.a * sum.a));
}
