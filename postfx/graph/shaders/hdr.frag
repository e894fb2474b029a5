// HLG or PQ to SDR BT.709. Reference white lands near 90%, and brighter things roll off toward white.
uniform bool pq, wide_gamut;

vec4 effect(vec4 color, vec2 uv) {
    vec3 light = max(light_of(color.rgb, pq, wide_gamut), 1e-9);
    // Compressing the largest channel, and the others with it, keeps the hue.
    float peak = max(light.r, max(light.g, light.b));
    return vec4(pow(light * shoulder(peak, 0.55) / peak, vec3(1.0 / 2.4)), color.a);
}
