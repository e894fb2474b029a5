#include <postfx/color.glsl>

uniform vec3 key;
uniform float tolerance, softness;

vec2 chroma(vec3 c) {  // Cb and Cr
    return (c.br - luminance(c)) / vec2(1.8556, 1.5748);
}

// The chroma that a colour would have at full brightness, so that a shadow on the screen is still the screen.
vec2 lit_chroma(vec3 c) {
    return chroma(c) / max(max(c.r, max(c.g, c.b)), 0.2);
}

// A dull screen lies nearer to grey, so it counts in shares of the key's own saturation.
float distance_from_key(vec3 c) {
    float saturation = 1.0 - min(key.r, min(key.g, key.b)) / max(max(key.r, max(key.g, key.b)), 1e-4);
    return distance(lit_chroma(c), lit_chroma(key)) / (saturation > 0.1 ? saturation : 1.0);
}

float rough_matte(vec3 c) {
    return smoothstep(tolerance, tolerance + softness + 1e-4, distance_from_key(c));
}

// How far a colour leans toward the key: 1 for the key itself, and 0 for grey. In a mix of two, it is their mix.
float lean(vec3 c) {
    return dot(chroma(c), chroma(key)) / max(dot(chroma(key), chroma(key)), 1e-4);
}
