#include <postfx/sdf.glsl>

uniform float curvature, lines, scanlines, grille;

// 1 at whole numbers and 0 half-way between: nearly a cosine.
vec3 ripple(vec3 x) {
    return smoothstep(0.0, 0.5, abs(fract(x) - 0.5));
}

vec2 source_uv(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    return 0.5 * p * (1.0 + 0.2 * curvature * p.yx * p.yx) + 0.5;
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 tube = source_uv(uv), p = 2.0 * tube - 1.0;
    float aspect = resolution.x / resolution.y, line_pixels = resolution.y / lines;

    vec2 misalignment = vec2(0.3 / (lines * aspect), 0.0);
    vec4 left = source(tube - misalignment), right = source(tube + misalignment);
    vec3 beam = left.rgb * vec3(1.0, 0.5, 0.0) + right.rgb * vec3(0.0, 0.5, 1.0);
    // A bright beam is a wide one.
    vec3 depth = scanlines * smoothstep(1.6, 2.8, line_pixels) * (1.0 - 0.5 * min(beam, 1.0));
    beam *= 1.0 + depth * (1.7 * ripple(vec3(tube.y * lines)) - 0.9);
    float triad = 3.0 * max(floor(line_pixels / 3.0 + 0.5), 1.0);  // whole pixels, or it would beat with them
    beam *= 1.0 + grille * (2.0 * ripple((uv.x * resolution.x - 0.5) / triad - vec3(0.0, 1.0, 2.0) / 3.0) - 1.0);

    float corner = 0.25 * curvature;
    float glass = sd_fill(sd_box(p * vec2(aspect, 1.0), vec2(aspect, 1.0) - corner) - corner, 2.0 / resolution.y);
    return vec4(beam * glass * (1.08 - 0.5 * curvature * dot(p, p)), 0.5 * (left.a + right.a));
}
