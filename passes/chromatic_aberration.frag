uniform float amount;

// The input at `uv`, moved away from the middle by a share of its distance.
vec4 scaled(vec2 uv, float share) {
#ifdef SLIGHT
    // The whole pixels of the move are taken from the middle of the block, so that its pixels share their reads.
    vec2 whole = floor((vec2(block_corner + ivec2(2, 1)) - 0.5 * resolution) * share);
    vec2 f = (uv - 0.5) * resolution * share - whole;
    ivec2 p = block_corner + ivec2(whole), q = in_block;
    return mix(mix(source_pixel(p + q), source_pixel(p + (q + ivec2(1, 0))), f.x),
               mix(source_pixel(p + (q + ivec2(0, 1))), source_pixel(p + (q + 1)), f.x), f.y);
#else
    return source(uv + (uv - 0.5) * share);
#endif
}

vec4 effect(vec4 color, vec2 uv) {
    return vec4(scaled(uv, -amount).r, color.g, scaled(uv, amount).b, color.a);
}
