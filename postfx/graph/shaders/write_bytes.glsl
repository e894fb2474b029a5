// One fragment shades 4x2 pixels and writes each row as the bytes of an array, top row first unless `pf_upward`.
uniform bool pf_bgr, pf_has_alpha, pf_upward;
layout(location = 0) out uvec4 pf_upper;
layout(location = 1) out uvec4 pf_lower;

uint pf_packed(ivec2 block, int x, int y) {
    vec4 color = pf_shade(block, x, y);
    uvec4 bytes = uvec4(ivec4(roundEven(255.0 * (pf_bgr ? color.bgra : color))));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | (pf_has_alpha ? bytes.a << 24 : 0u);
}

uvec4 pf_row(ivec2 block, int y) {
    uvec4 p = uvec4(pf_packed(block, 0, y), pf_packed(block, 1, y), pf_packed(block, 2, y), pf_packed(block, 3, y));
    return pf_has_alpha ? p : uvec4(p.x | p.y << 24, p.y >> 8 | p.z << 16, p.z >> 16 | p.w << 8, 0u);
}

void main() {
    ivec2 block = ivec2(gl_FragCoord.xy);
    block.y = pf_upward ? int(resolution.y) / 2 - 1 - block.y : block.y;
    pf_load_block(block);
    pf_upper = pf_row(block, 0);
    pf_lower = pf_row(block, 1);
}
