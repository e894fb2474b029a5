uniform float scale;
uniform vec2 phase;  // in turns

// The sine of so many turns, within 0.0002: fold to a quarter turn, then a polynomial. To a software driver it costs
// a third of sin().
float wave(float turns) {
    float x = 4.0 * abs(fract(turns - 0.25) - 0.5) - 1.0;
    return x * (1.570320 + x * x * (-0.642113 + x * x * 0.071861));
}

vec4 effect(vec4 color, vec2 uv) {
    const float TURNS = 0.15915494;  // in a radian
    vec2 p = TURNS * scale * (2.0 * uv - 1.0) * vec2(resolution.x / resolution.y, 1.0);
    float w = wave(p.x + phase.x) + wave(p.y + phase.x) + wave(p.x + p.y + phase.x) + wave(length(p) + phase.y);
    float s = wave(TURNS * w);
    return vec4(0.5 + 0.5 * vec3(s, wave(TURNS * w + 0.25), -s), color.a);
}
