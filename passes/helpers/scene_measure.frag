// Texel 0 is this frame's measure, and each other is the one before it of the last frame. Alpha is 1 if there is one.
#include <postfx/depth.glsl>

uniform sampler2D depth, before;
uniform vec2 point;

vec4 effect(vec4 color, vec2 uv) {
    int age = int(gl_FragCoord.x);
    if (age > 0) {
        return time_step > 0.0 ? texelFetch(before, ivec2(age - 1, 0), 0) : vec4(0.0);
    }
    float count = 0.0, sum = 0.0, squares = 0.0;
    for (int n = 0; n < 576; n++) {
        float z = distance_at(depth, (vec2(n % 32, n / 32) + 0.5) / vec2(32.0, 18.0));
        float counts = float(z < SKY), level = log2(z);
        count += counts;
        sum += counts * level;
        squares += counts * level * level;
    }
    float middle = sum / max(count, 1.0);

    // The median of a small patch, so that a speck or an edge does not take the focus.
    float levels[9];
    for (int n = 0; n < 9; n++) {
        levels[n] = log2(distance_at(depth, point + 0.012 * (vec2(n % 3, n / 3) - 1.0)));
    }
    float at_point = levels[4];
    for (int n = 0; n < 9; n++) {
        int below = 0, equal = 0;
        for (int other = 0; other < 9; other++) {
            below += int(levels[other] < levels[n]);
            equal += int(levels[other] == levels[n]);
        }
        at_point = below <= 4 && below + equal > 4 ? levels[n] : at_point;
    }
    return vec4(middle, sqrt(max(squares / max(count, 1.0) - middle * middle, 0.0)), min(at_point, middle + 8.0), 1.0);
}
