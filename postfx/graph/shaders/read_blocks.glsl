// Four reads fetch a block of 4x2 pixels: two rows of luma, a pair of U and a pair of V.
uniform sampler2D pf_plane0, pf_plane1, pf_plane2, pf_plane3;
uniform mat4x3 pf_to_rgb;

struct pf_Block {
    vec4 upper, lower;
    vec2 u, v;
};

pf_Block pf_own_block;  // the one being shaded. A read elsewhere must leave it as it is

pf_Block pf_block_at(ivec2 block) {
    return pf_Block(texelFetch(pf_plane0, block, 0), texelFetch(pf_plane1, block, 0),
                    texelFetch(pf_plane2, block, 0).rg, texelFetch(pf_plane3, block, 0).rg);
}

vec4 pf_pixel_of(pf_Block block, int x, int y) {
    vec3 chroma = pf_to_rgb[1] * block.u[x / 2] + pf_to_rgb[2] * block.v[x / 2] + pf_to_rgb[3];
    return vec4(clamp(pf_to_rgb[0] * (y == 0 ? block.upper : block.lower)[x] + chroma, 0.0, 1.0), 1.0);
}

void pf_load_block(ivec2 block) {
    pf_own_block = pf_block_at(block);
}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_pixel_of(pf_own_block, x, y);
}

vec4 pf_read(ivec2 pixel) {
    int row = int(resolution.y) - 1 - pixel.y;
    return pf_pixel_of(pf_block_at(ivec2(pixel.x >> 2, row >> 1)), pixel.x & 3, row & 1);
}
