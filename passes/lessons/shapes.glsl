// Masks with soft edges: 1 inside and 0 outside.
#include "common.glsl"

float edge(float at, float x) {
    return smoothstep(at - 0.005, at + 0.005, x);
}

float disk(vec2 p, vec2 centre, float radius) {
    return 1.0 - edge(radius, distance(p, centre));
}

float rectangle(vec2 p, vec2 low, vec2 high) {
    return edge(low.x, p.x) * edge(low.y, p.y) * (1.0 - edge(high.x, p.x)) * (1.0 - edge(high.y, p.y));
}

// A line at every tenth from -2 to 1.9, and heavier axes.
float grid(vec2 p) {
    vec2 nearest = clamp(round(10.0 * p), -20.0, 19.0) / 10.0;
    vec2 lines = 2.0 - smoothstep(0.0, 0.008, abs(p - nearest)) - smoothstep(0.001, 0.015, abs(p));
    return lines.x + lines.y;
}

// Anticlockwise. GLSL lists a matrix column by column.
mat2 rotation(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}
