uniform bool pq, wide_gamut;
uniform sampler2D coded, decoded;  // the input, as it came and as the first pass got it

vec4 effect(vec4 color, vec2 uv) {
    vec3 light = from_working(color.rgb);
    light = wide_gamut ? TO_BT2020 * light : light;
    // A pixel that no pass has changed keeps its code values. Floats could not bring back a channel that is nearly black
    // beside a very bright one, nor codes that stand for no colour.
    ivec2 pixel = min(ivec2(uv * resolution), textureSize(decoded, 0) - 1);
    vec4 before = texelFetch(decoded, pixel, 0);
    bool is_unchanged = before.a > 0.0 && distance(color.rgb, before.rgb) <= 4e-4 + 2e-4 * length(before.rgb);
    return vec4(is_unchanged ? texelFetch(coded, pixel, 0).rgb : pq ? to_pq(light) : to_hlg(light), color.a);
}
