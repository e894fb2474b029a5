// A filtered read of a picture whose texels are several pixels wide. All the pixels of a block lie between the same
// four texels if those are 8 pixels wide, and each half of it does if they are 4.
vec4 wide(sampler2D picture, vec2 uv, vec2 scale) {
#if defined(WIDE_TEXELS) && defined(IN_BLOCKS)
#ifdef WIDEST_TEXELS
    ivec2 middle = block_corner + ivec2(2, 1);
#else
    ivec2 middle = block_corner + ivec2((in_block.x & 2) + 1, 1);
#endif
    ivec2 size = textureSize(picture, 0);
    vec2 texels = scale * vec2(size), first = floor(vec2(middle) / resolution * texels - 0.5);
    ivec2 low = max(ivec2(first), 0), high = min(ivec2(first) + 1, size - 1);
    vec2 f = uv * texels - 0.5 - first;
    return mix(mix(texelFetch(picture, low, 0), texelFetch(picture, ivec2(high.x, low.y), 0), f.x),
               mix(texelFetch(picture, ivec2(low.x, high.y), 0), texelFetch(picture, high, 0), f.x), f.y);
#else
    return textureLod(picture, uv * scale, 0.0);
#endif
}
