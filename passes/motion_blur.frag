#include <postfx/color.glsl>

uniform sampler2D motion, quickest;
uniform float shutter;

const int TAPS = 12;

// Half the length of the smear there, in pixels.
float smear_at(vec2 uv) {
    return 0.5 * shutter * length(textureLod(motion, uv, 0.0).xy * resolution);
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 path = shutter * textureLod(quickest, uv, 0.0).xy;
    float own = smear_at(uv), span = length(path * resolution);
    float jitter = fract(dot(floor(uv * resolution), vec2(0.7548777, 0.5698403)));  // or the taps show as copies
    vec4 here = premultiply(finite(color)), sum = vec4(0.0);
    for (int n = 0; n < TAPS; n++) {
        float along = (float(n) + jitter) / float(TAPS) - 0.5;
        vec2 at = uv + along * path;
        float reaches = clamp(max(own, smear_at(at)) - abs(along) * span + 0.5, 0.0, 1.0);
        vec4 tap = mix(here, premultiply(finite(source(at))), reaches);
        sum += vec4(tap.rgb * tap.rgb / max(tap.a, 1e-6), tap.a);  // as light, so that a bright streak stays bright
    }
    vec4 smeared = vec4(sqrt(sum.rgb / max(sum.a, 1e-6)), sum.a / float(TAPS));
    return mix(finite(color), smeared, clamp(span - 0.7, 0.0, 1.0));
}
