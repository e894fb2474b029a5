uniform sampler2D table, cells;
uniform int style, cells_across;
uniform vec2 resolution;
uniform vec3 color;
flat in int row;
in vec2 within;
out vec4 result;

const int BLUR = 0, MOSAIC = 1;

vec3 cell_at(ivec2 cell) {
    return texelFetch(cells, clamp(cell, 0, cells_across - 1) + ivec2(0, row * cells_across), 0).rgb;
}

// The weights of a cubic B-spline, which shows no trace of the grid.
vec4 spline(float t) {
    float s = 1.0 - t;
    return vec4(s * s * s, 4.0 - t * t * (6.0 - 3.0 * t), 4.0 - s * s * (6.0 - 3.0 * s), t * t * t) / 6.0;
}

vec3 blurred(vec2 at) {
    ivec2 first = ivec2(floor(at - 0.5)) - 1;
    vec4 across = spline(fract(at.x - 0.5)), up = spline(fract(at.y - 0.5));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) sum += across[x] * up[y] * cell_at(first + ivec2(x, y));
    }
    return sum;
}

void main() {
    vec2 center = texelFetch(table, ivec2(0, row), 0).xy * resolution;
    vec2 at = (gl_FragCoord.xy - center) / texelFetch(table, ivec2(1, row), 0).y + 0.5 * float(cells_across);
    vec2 p = abs(within);
    float reach = pow(pow(p.x, 2.4) + pow(p.y, 2.4), 1.0 / 2.4);  // 1 at the outer edge
    float edge = style == BLUR ? 0.17 : max(fwidth(reach), 0.01);
    float inner = style == BLUR ? 0.83 : 0.9;
    vec3 shown = style == BLUR ? blurred(at) : style == MOSAIC ? cell_at(ivec2(floor(at))) : color;
    result = vec4(shown, 1.0 - smoothstep(inner, inner + edge, reach));
}
