// Where to read a picture that is smooth across a few pixels. With BY_QUADS, each square of 2x2 shares one read.
vec2 smooth_uv(vec2 uv) {
#ifdef BY_QUADS
    return vec2(block_corner + ivec2((in_block.x & 2) + 1, 1)) / resolution;
#else
    return uv;
#endif
}
