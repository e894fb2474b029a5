uniform bool pq, wide_gamut;

vec4 effect(vec4 color, vec2 uv) {
    return vec4(to_working(light_of(color.rgb, pq, wide_gamut)), color.a);
}
