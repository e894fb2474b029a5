vec4 pf_read(ivec2 pixel) {
    return texelFetch(pf_source, pixel, 0);
}

void pf_load_block(ivec2 block) {}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_read(pixel);
}
