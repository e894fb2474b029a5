// A loop asks the same question of many lines.

vec4 effect(vec4 color, vec2 uv) {
    vec3 c = vec3(1.0);
    for (int i = 0; i < 10; i++) {
        vec2 away = abs(uv - 0.1 * float(i));
        if (min(away.x, away.y) < 0.002) c = vec3(0.5);
    }
    if (uv.x < 0.005 || uv.y < 0.006) c = vec3(0.0, 0.0, 1.0);
    return vec4(c, color.a);
}
