// For each block of 4x4 pixels: how far the aligned frame differs, in detail and as a whole, against what noise would give.
#include <postfx/color.glsl>
#include "ycc.glsl"

uniform sampler2D aligned;
uniform vec3 variances;

vec4 effect(vec4 color, vec2 uv) {
    vec2 texel = 1.0 / vec2(textureSize(aligned, 0));
    vec4 mean = vec4(0.0);
    for (int n = 0; n < 4; n++) {
        vec2 at = (4.0 * gl_FragCoord.xy + vec2(2 * (n & 1) - 1, (n & 2) - 1)) * texel;
        mean += 0.25 * (textureLod(aligned, at, 0.0) - vec4(finite(source(at)).rgb, 0.0));
    }
    vec3 difference = to_ycc(mean.rgb);
    return vec4(2.0 * mean.a, dot(difference * difference / variances, vec3(0.5, 0.25, 0.25)) / 32.0, 0.0, 1.0);
}
