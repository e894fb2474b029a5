// Shadertoy: the frame, wrapped around the inside of a tube.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 wall = vec2(atan(p.y, p.x) / 3.14159265, 0.25 / length(p) + 0.15 * iTime);
    vec2 mirrored = abs(2.0 * fract(wall) - 1.0);
    fragColor = texture(iChannel0, mirrored) * smoothstep(0.05, 0.7, length(p));
}
