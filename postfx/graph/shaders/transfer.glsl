// Light, in units of reference white: 203 cd/m2, from ITU-R BT.2408.
const vec3 BT2020_LUMA = vec3(0.2627, 0.6780, 0.0593);
const mat3 TO_BT709 = mat3(
    1.6604910, -0.1245505, -0.0181508, -0.5876411, 1.1328999, -0.1005789, -0.0728499, -0.0083494, 1.1187297);
const mat3 TO_BT2020 = mat3(
    0.6274039, 0.0690973, 0.0163914, 0.3292830, 0.9195404, 0.0880133, 0.0433131, 0.0113623, 0.8955953);

vec3 from_pq(vec3 signal) {  // SMPTE ST 2084
    vec3 p = pow(signal, vec3(1.0 / 78.84375));
    return 10000.0 / 203.0 * pow(max(p - 0.8359375, 1e-9) / (18.8515625 - 18.6875 * p), vec3(1.0 / 0.1593017578125));
}

vec3 to_pq(vec3 light) {
    vec3 p = pow(clamp(light * 0.0203, 1e-30, 1.0), vec3(0.1593017578125));
    return pow((0.8359375 + 18.8515625 * p) / (1.0 + 18.6875 * p), vec3(78.84375));
}

vec3 from_hlg(vec3 signal) {  // ITU-R BT.2100, on a 1000 cd/m2 display
    vec3 upper = (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12.0;
    vec3 scene = mix(signal * signal / 3.0, upper, greaterThan(signal, vec3(0.5)));
    return 1000.0 / 203.0 * scene * pow(dot(scene, BT2020_LUMA), 0.2);
}

vec3 to_hlg(vec3 light) {
    light = max(light * 0.203, 1e-20);
    vec3 scene = min(light * pow(dot(light, BT2020_LUMA), -1.0 / 6.0), 1.0);
    vec3 upper = 0.17883277 * log(max(12.0 * scene - 0.28466892, 0.1)) + 0.55991073;
    return mix(sqrt(3.0 * scene), upper, greaterThan(scene, vec3(1.0 / 12.0)));
}

vec3 light_of(vec3 signal, bool is_pq, bool is_wide) {
    signal = clamp(signal, 1e-6, 1.0);
    vec3 light = is_pq ? from_pq(signal) : from_hlg(signal);
    return is_wide ? TO_BT709 * light : light;
}

// The working space is sRGB's curve, continued above 1 and mirrored below 0.
vec3 to_working(vec3 light) {
    vec3 size = abs(light), curve = 1.055 * pow(max(size, 1e-9), vec3(1.0 / 2.4)) - 0.055;
    return sign(light) * mix(12.92 * size, curve, greaterThan(size, vec3(0.0031308)));
}

vec3 from_working(vec3 color) {
    vec3 size = min(abs(mix(color, vec3(0.0), isnan(color))), 1e4);
    vec3 light = mix(size / 12.92, pow((size + 0.055) / 1.055, vec3(2.4)), greaterThan(size, vec3(0.04045)));
    return mix(light, -light, lessThan(color, vec3(0.0)));
}

float shoulder(float light, float knee) {
    float excess = max(light - knee, 0.0);
    return min(light, knee) + (1.0 - knee) * excess / (excess + 1.0 - knee);
}
