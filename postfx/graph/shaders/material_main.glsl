out vec4 pf_result;

void main() {
    vec2 pf_uv = gl_FragCoord.xy / resolution;
    pf_result = pf0Qeffect(textureLod(pf_source, pf_uv, 0.0), pf_uv);
}
