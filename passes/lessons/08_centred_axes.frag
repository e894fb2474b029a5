// Coordinates are yours to choose. These run from -1 to 1, and mod() repeats a line with no loop.

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    vec3 c = vec3(1.0);
    if (any(lessThan(mod(p, 0.1), vec2(0.008)))) c = vec3(0.5);
    if (abs(p.x) < 0.006 || abs(p.y) < 0.007) c = vec3(0.0, 0.0, 1.0);
    return vec4(c, color.a);
}
