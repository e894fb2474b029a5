// HLG or PQ to SDR BT.709. Reference white (203 cd/m2, from ITU-R BT.2408) lands near 90%, and brighter things roll
// off toward white.
uniform bool pq, wide_gamut;

vec3 from_pq(vec3 signal) {  // SMPTE ST 2084, to cd/m2
    vec3 p = pow(signal, vec3(1.0 / 78.84375));
    return 10000.0 * pow(max(p - 0.8359375, 1e-9) / (18.8515625 - 18.6875 * p), vec3(1.0 / 0.1593017578125));
}

vec3 from_hlg(vec3 signal) {  // ITU-R BT.2100, on a 1000 cd/m2 display
    vec3 upper = (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12.0;
    vec3 scene = mix(signal * signal / 3.0, upper, greaterThan(signal, vec3(0.5)));
    return 1000.0 * scene * pow(dot(scene, vec3(0.2627, 0.6780, 0.0593)), 0.2);
}

vec4 effect(vec4 color, vec2 uv) {
    vec3 signal = clamp(color.rgb, 1e-6, 1.0);
    vec3 light = (pq ? from_pq(signal) : from_hlg(signal)) / 203.0;
    mat3 to_bt709 = mat3(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
    light = max(wide_gamut ? to_bt709 * light : light, 1e-9);

    // Compressing the largest channel, and the others with it, keeps the hue.
    const float knee = 0.55;
    float peak = max(light.r, max(light.g, light.b));
    float excess = max(peak - knee, 0.0);
    float shown = min(peak, knee) + (1.0 - knee) * excess / (excess + 1.0 - knee);
    return vec4(pow(light * shown / peak, vec3(1.0 / 2.4)), color.a);
}
