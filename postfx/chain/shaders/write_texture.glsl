out vec4 pf_result;

void main() {
    pf_result = pf_chain(pf_read(ivec2(gl_FragCoord.xy)), gl_FragCoord.xy / resolution);
}
