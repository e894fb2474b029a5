// Five ways from 0 to 1. smoothstep() is the cubic, which starts and ends level: the usual cure for a jagged edge.

vec4 effect(vec4 color, vec2 uv) {
    float x = clamp((uv.y - 0.45) / 0.1, 0.0, 1.0);
    int strip = int(5.0 * uv.x);
    float grey = step(0.5, uv.y);
    if (strip == 1) grey = x;
    if (strip == 2) grey = x * x * (3.0 - 2.0 * x);
    if (strip == 3) grey = smoothstep(0.45, 0.55, uv.y);
    if (strip == 4) grey = x * x * x * (10.0 + x * (6.0 * x - 15.0));
    return vec4(vec3(grey), color.a);
}
