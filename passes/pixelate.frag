uniform sampler2D cells;
uniform vec2 grid;

vec4 effect(vec4 color, vec2 uv) {
    return texelFetch(cells, ivec2(uv * grid), 0);
}
