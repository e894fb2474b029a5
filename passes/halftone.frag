uniform float rows, angle;
uniform vec3 paper;

vec2 turned(vec2 p, float degrees) {
    return cos(radians(degrees)) * p + sin(radians(degrees)) * vec2(p.y, -p.x);
}

// Round dots that meet in a chessboard at half coverage, and leave round holes beyond it.
float screen(vec2 p, float degrees, float ink, float pixel) {
    vec2 wave = smoothstep(0.0, 0.5, abs(fract(turned(p, degrees)) - 0.5));
    float height = 0.5 * (wave.x + wave.y);
    float level = mix(ink, 0.5 + 4.0 * (ink - 0.5) * (ink - 0.5) * (ink - 0.5), 0.3);  // so that area follows ink
    return clamp((level * (1.0 + pixel) - height) / pixel, 0.0, 1.0);
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = turned((uv - 0.5) * vec2(resolution.x / resolution.y, 1.0) * rows, angle);
    float pixel = 1.3 * rows / resolution.y;
    vec3 ink = 1.0 - clamp(color.rgb, 0.0, 1.0);
    float black = min(ink.r, min(ink.g, ink.b));
    black *= black;
    ink = (ink - black) / max(1.0 - black, 1e-4);
    vec3 dots = vec3(screen(p, 15.0, ink.r, pixel), screen(p, 75.0, ink.g, pixel), screen(p, 0.0, ink.b, pixel));
    return vec4(paper * (1.0 - 0.94 * dots) * (1.0 - 0.92 * screen(p, 45.0, black, pixel)), color.a);
}
