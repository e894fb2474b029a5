// A mask, moved as a warp moves the picture. With `pf_partly`, the picture also shows where it was.
uniform bool pf_partly;
out vec4 pf_result;

void main() {
    vec2 uv = gl_FragCoord.xy / resolution, at = pf1Qsource_uv(uv);
    vec4 moved = at == clamp(at, 0.0, 1.0) ? source(at) : vec4(0.0, 0.0, 0.0, 1.0);
    pf_result = pf_partly ? max(moved, source(uv)) : moved;
}
