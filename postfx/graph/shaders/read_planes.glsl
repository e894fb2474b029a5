uniform sampler2D pf_plane0, pf_plane1, pf_plane2;
uniform ivec2 pf_chroma_shift;
uniform mat4x3 pf_to_rgb;
uniform vec2 pf_overshoot;  // how far below 0 and above 1 is kept

// Chroma is repeated, not interpolated: averaging it again on the way out then gives back what came in.
vec4 pf_read(ivec2 pixel) {
    ivec2 luma = ivec2(pixel.x, int(resolution.y) - 1 - pixel.y);
    ivec2 chroma = luma >> pf_chroma_shift;
    vec4 yuv = vec4(texelFetch(pf_plane0, luma, 0).r, texelFetch(pf_plane1, chroma, 0).r,
                    texelFetch(pf_plane2, chroma, 0).r, 1.0);
    return vec4(clamp(pf_to_rgb * yuv, -pf_overshoot.x, 1.0 + pf_overshoot.y), 1.0);
}

void pf_load_block(ivec2 block) {}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_read(pixel);
}
