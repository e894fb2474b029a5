// Colour arithmetic. Frames are sRGB-encoded unless a function says otherwise.

float luminance(vec3 c) {
    return dot(c, vec3(0.2126, 0.7152, 0.0722));
}

// NaN becomes 0, and the rest is held between 0 and a size that half floats can sum.
vec4 finite(vec4 c) {
    return clamp(mix(c, vec4(0.0), isnan(c)), 0.0, 64.0);
}

// The same, but it keeps the negative values that stand for colours outside sRGB.
vec4 bounded(vec4 c) {
    return clamp(mix(c, vec4(0.0), isnan(c)), vec4(-8.0, -8.0, -8.0, 0.0), vec4(64.0));
}

// x to a power near 0.4, as a weighted sum of x^(6/16), x^(7/16) and x^(8/16). Square roots cost a software driver a
// fifth of what pow() does; the two conversions below stay within 0.1/255 of the standard's.
vec3 power_from_roots(vec3 x, vec3 weights) {
    vec3 high = sqrt(x);
    vec3 low = sqrt(high * sqrt(high));
    return weights.x * low + weights.y * sqrt(low * high) + weights.z * high;
}

vec3 to_linear(vec3 c) {
    vec3 x = (max(c, 0.0) + 0.055) / 1.055;
    return mix(c / 12.92, x * x * power_from_roots(x, vec3(0.48, 0.64, -0.12)), greaterThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 c) {
    vec3 curve = 1.055 * power_from_roots(max(c, 0.0), vec3(2.0, 8.0, -1.0) / 9.0) - 0.055;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}

// Linear light by sRGB's curve with an exponent of 2: near enough for light that is about to be blurred, and cheaper.
vec3 to_light(vec3 c) {
    return c * (c + 0.11);
}

vec3 add_light(vec3 c, vec3 light) {
    vec3 shifted = c + 0.055;
    return c + (sqrt(shifted * shifted + light) - abs(shifted));
}

// Hue in turns, saturation and value from 0 to 1.
vec3 hsv_to_rgb(vec3 hsv) {
    vec3 ramps = abs(6.0 * fract(hsv.x - vec3(0.0, 1.0, 2.0) / 3.0) - 3.0) - 1.0;
    return hsv.z * mix(vec3(1.0), clamp(ramps, 0.0, 1.0), hsv.y);
}

// Filter premultiplied colours, or transparent pixels leave dark fringes.
vec4 premultiply(vec4 c) {
    return vec4(c.rgb * c.a, c.a);
}

vec4 unpremultiply(vec4 c) {
    return vec4(c.rgb / max(c.a, 1e-6), c.a);
}

// One layer over another, both with straight alpha.
vec4 over(vec4 top, vec4 below) {
    float alpha = top.a + below.a * (1.0 - top.a);
    return vec4(mix(below.rgb, top.rgb, top.a / max(alpha, 1e-6)), alpha);
}
