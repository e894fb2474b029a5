uniform float scale;
uniform vec2 phase;

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = scale * (2.0 * uv - 1.0) * vec2(resolution.x / resolution.y, 1.0);
    float w = sin(p.x + phase.x) + sin(p.y + phase.x) + sin(p.x + p.y + phase.x) + sin(length(p) + phase.y);
    float s = sin(w);
    return vec4(0.5 + 0.5 * vec3(s, cos(w), -s), color.a);
}
