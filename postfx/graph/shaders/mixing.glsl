uniform sampler2D pf_previous;

vec4 previous(vec2 uv) {
    return textureLod(pf_previous, uv, 0.0);
}

vec3 pf_normal(vec3 base, vec3 top) { return top; }
vec3 pf_add(vec3 base, vec3 top) { return base + top; }
vec3 pf_screen(vec3 base, vec3 top) { return base + top - min(base, 1.0) * min(top, 1.0); }
vec3 pf_multiply(vec3 base, vec3 top) { return base * top; }
vec3 pf_overlay(vec3 base, vec3 top) {
    return mix(2.0 * base * top, 1.0 - 2.0 * (1.0 - base) * (1.0 - top), greaterThan(base, vec3(0.5)));
}
vec3 pf_subtract(vec3 base, vec3 top) { return base - top; }
vec3 pf_difference(vec3 base, vec3 top) { return abs(base - top); }
vec3 pf_lighten(vec3 base, vec3 top) { return max(base, top); }
vec3 pf_darken(vec3 base, vec3 top) { return min(base, top); }

float pf_coverage(vec4 mask) {
    vec4 texel = clamp(mask, 0.0, 1.0);
    return dot(texel.rgb, vec3(0.2126, 0.7152, 0.0722)) * texel.a;
}

// Where a pass has made the picture more opaque, there is that much less under it to blend with.
vec4 pf_blended(vec4 base, vec4 top, vec3 blended) {
#ifdef PF_HAS_ALPHA
    blended = top.a > max(base.a, 0.0) ? mix(top.rgb, blended, base.a / top.a) : blended;
#endif
    return vec4(blended, top.a);
}

// Exact at both ends, even when the other side is NaN.
vec4 pf_mix(vec4 base, vec4 top, float amount) {
    vec4 between = mix(base, top, amount);
#ifdef PF_HAS_ALPHA
    between.rgb = between.a > 0.0 ? mix(base.rgb, top.rgb, amount * top.a / between.a) : between.rgb;
#endif
    return amount >= 1.0 ? top : amount > 0.0 ? between : base;
}

vec4 pf_rounded(vec4 color) {
    return roundEven(color * 255.0) * (1.0 / 255.0);
}
