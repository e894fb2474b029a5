uniform float levels, rows;

// An 8x8 Bayer matrix: the bits of x ^ y and y, interleaved and reversed.
float bayer(ivec2 p) {
    int a = p.x ^ p.y;
    int rank = (a & 1) << 5 | (p.y & 1) << 4 | (a & 2) << 2 | (p.y & 2) << 1 | (a & 4) >> 1 | (p.y & 4) >> 2;
    return (float(rank) + 0.5) / 64.0;
}

vec4 effect(vec4 color, vec2 uv) {
    float dot_size = max(floor(resolution.y / rows + 0.5), 1.0);
    float threshold = bayer(ivec2(uv * resolution / dot_size));
    return vec4(floor(color.rgb * (levels - 1.0) + threshold) / (levels - 1.0), color.a);
}
