// One pixel of a block, for a fragment that shades all 4x2. Blocks and their rows count from the top.
vec4 pf_shade(ivec2 block, int x, int y) {
    block_corner = ivec2(4 * block.x, int(resolution.y) - 2 - 2 * block.y);
    in_block = ivec2(x, 1 - y);
    ivec2 pixel = block_corner + in_block;
    return clamp(pf_chain(pf_read_in_block(pixel, x, y), (vec2(pixel) + 0.5) / resolution), 0.0, 1.0);
}
