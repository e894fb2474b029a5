// At half the band's size: the share of it that is signal, judged from the 4x4 pixels around.
#include "wiener_band.glsl"

uniform vec3 variances;
uniform bool is_averaged;

vec4 effect(vec4 color, vec2 uv) {
    ivec2 corner = 2 * ivec2(gl_FragCoord.xy) - 1;
    const vec4 WEIGHTS = vec4(0.17, 0.33, 0.33, 0.17);
    vec4 mean = vec4(0.0);
    for (int n = 0; n < 16; n++) {
        vec4 band = band_at(corner + ivec2(n & 3, n >> 2));
        mean += WEIGHTS[n & 3] * WEIGHTS[n >> 2] * vec4(band.rgb * band.rgb, band.a);
    }
    vec3 noise = variances * (is_averaged ? mean.a : 1.0) + 1e-12, signal = max(mean.rgb - 1.5 * noise, 0.0);
    return vec4(signal / (signal + noise), 1.0);
}
