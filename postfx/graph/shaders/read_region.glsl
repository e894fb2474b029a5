// For a draw of another size than its input, or of a part of it.
uniform vec4 pf_region;  // left, bottom, right and top, in the input's uv
uniform float pf_level;

vec4 pf_read(ivec2 pixel) {
    return textureLod(pf_source, mix(pf_region.xy, pf_region.zw, (vec2(pixel) + 0.5) / resolution), pf_level);
}

void pf_load_block(ivec2 block) {}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_read(pixel);
}
