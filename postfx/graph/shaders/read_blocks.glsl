// Four reads fetch a block of 4x2 pixels: two rows of luma, a pair of U and a pair of V.
uniform sampler2D pf_plane0, pf_plane1, pf_plane2, pf_plane3;
uniform mat4x3 pf_to_rgb;
vec4 pf_luma[2];
vec2 pf_u, pf_v;

void pf_load_block(ivec2 block) {
    pf_luma[0] = texelFetch(pf_plane0, block, 0);
    pf_luma[1] = texelFetch(pf_plane1, block, 0);
    pf_u = texelFetch(pf_plane2, block, 0).rg;
    pf_v = texelFetch(pf_plane3, block, 0).rg;
}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    vec3 chroma = pf_to_rgb[1] * pf_u[x / 2] + pf_to_rgb[2] * pf_v[x / 2] + pf_to_rgb[3];
    return vec4(clamp(pf_to_rgb[0] * pf_luma[y][x] + chroma, 0.0, 1.0), 1.0);
}

vec4 pf_read(ivec2 pixel) {
    int row = int(resolution.y) - 1 - pixel.y;
    pf_load_block(ivec2(pixel.x >> 2, row >> 1));
    return pf_read_in_block(pixel, pixel.x & 3, row & 1);
}
