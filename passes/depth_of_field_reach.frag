// The widest near blur in a tile of 8x8 texels.
vec4 effect(vec4 unused, vec2 uv) {
    float widest = 0.0;
    for (int n = 0; n < 64; n++) {
        widest = max(widest, -source_pixel(ivec2(gl_FragCoord.xy) * 8 + ivec2(n & 7, n >> 3)).a);
    }
    return vec4(widest);
}
