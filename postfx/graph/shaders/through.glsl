// Reads of a picture that was never drawn: the passes that make it are worked out at each place.
vec4 THROUGH_source_in_block(ivec2 corner, ivec2 offset) {
    ivec2 own_corner = block_corner, own_offset = in_block;
    block_corner = corner;
    in_block = offset;
    ivec2 pixel = clamp(corner + offset, ivec2(0), ivec2(resolution) - 1);
    vec4 color = THROUGH(pf_read(pixel), (vec2(pixel) + 0.5) / resolution);
    block_corner = own_corner;
    in_block = own_offset;
    return color;
}

vec4 THROUGH_source_pixel(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(resolution) - 1);
    ivec2 own_corner = block_corner, own_offset = in_block;
    block_corner = pixel & ~ivec2(3, 1);
    in_block = pixel & ivec2(3, 1);
    vec4 color = THROUGH(pf_read(pixel), (vec2(pixel) + 0.5) / resolution);
    block_corner = own_corner;
    in_block = own_offset;
    return color;
}
