out vec4 pf_result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    block_corner = pixel & ~ivec2(3, 1);
    in_block = pixel & ivec2(3, 1);
    pf_result = pf_chain(pf_read(pixel), gl_FragCoord.xy / resolution);
}
