// Where a warp reads, for a coarse grid of places.
uniform float pf_side;
out vec4 pf_result;

void main() {
    pf_result = vec4(pf1Qsource_uv(gl_FragCoord.xy / pf_side), 0.0, 1.0);
}
