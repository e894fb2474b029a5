// For an opaque frame under a pass that covers it. The frame is not uploaded.
vec4 pf_read(ivec2 pixel) {
    return vec4(0.0, 0.0, 0.0, 1.0);
}

void pf_load_block(ivec2 block) {}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_read(pixel);
}
