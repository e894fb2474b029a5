// The average colour of each cell of each face's grid. The grid moves with the face, so its cells do not shimmer.
#include <postfx/color.glsl>

uniform sampler2D table;
uniform int cells_across;
uniform vec2 size;  // of the frame

const int TAPS = 12;

vec4 effect(vec4 color, vec2 uv) {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int row = texel.y / cells_across;
    vec2 center = texelFetch(table, ivec2(0, row), 0).xy, cell = texelFetch(table, ivec2(1, row), 0).y / size;
    vec2 corner = center + (vec2(texel.x, texel.y - row * cells_across) - 0.5 * float(cells_across)) * cell;
    vec4 sum = vec4(0.0);
    for (int n = 0; n < TAPS * TAPS; n++) {
        sum += finite(source(corner + (vec2(n % TAPS, n / TAPS) + 0.5) / float(TAPS) * cell));
    }
    return sum / float(TAPS * TAPS);
}
