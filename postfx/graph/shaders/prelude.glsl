// What every effect() can see.
uniform float time;
uniform float time_step;
uniform vec2 resolution;
uniform sampler2D pf_source;

vec4 source(vec2 uv) {
    return textureLod(pf_source, uv, 0.0);
}

vec4 source_pixel(ivec2 pixel) {
    return texelFetch(pf_source, clamp(pixel, ivec2(0), textureSize(pf_source, 0) - 1), 0);
}

// The frame is divided into blocks of 4x2 pixels, and the pixel being shaded is the sum of these two. Where one
// fragment shades a whole block, reads at `block_corner` plus a constant are made once for all eight pixels.
ivec2 block_corner, in_block;

// The same pixel as source_pixel(corner + offset), for a material that reads all of a block.
vec4 source_in_block(ivec2 corner, ivec2 offset) {
    return source_pixel(corner + offset);
}
