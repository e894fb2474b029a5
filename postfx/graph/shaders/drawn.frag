// Stands in for a pass that makes its own draws, so that its result can be blended and masked like any other.
uniform sampler2D pf_drawn;

vec4 effect(vec4 color, vec2 uv) {
    return texelFetch(pf_drawn, ivec2(uv * resolution), 0);
}
