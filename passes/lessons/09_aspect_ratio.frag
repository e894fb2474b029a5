// Scaling x by width over height makes a unit the same length both ways, so squares are square.

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = (2.0 * uv - 1.0) * vec2(resolution.x / resolution.y, 1.0);
    vec3 c = vec3(1.0);
    if (any(lessThan(mod(p, 0.2), vec2(0.008)))) c = vec3(0.5);
    if (abs(p.x) < 0.006 || abs(p.y) < 0.007) c = vec3(0.0, 0.0, 1.0);
    return vec4(c, color.a);
}
