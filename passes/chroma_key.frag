#include <postfx/color.glsl>

uniform vec3 key;
uniform float tolerance, softness, spill;
uniform sampler2D background;

vec2 chroma(vec3 c) {  // Cb and Cr
    return (c.br - luminance(c)) / vec2(1.8556, 1.5748);
}

// The chroma that a colour would have at full brightness, so that a shadow on the screen is still the screen.
vec2 lit_chroma(vec3 c) {
    return chroma(c) / max(max(c.r, max(c.g, c.b)), 0.2);
}

vec4 effect(vec4 color, vec2 uv) {
    // A dull screen lies nearer to grey, so distances count in shares of its own saturation.
    float brightest = max(key.r, max(key.g, key.b));
    float saturation = 1.0 - min(key.r, min(key.g, key.b)) / max(brightest, 1e-4);
    float apart = distance(lit_chroma(color.rgb), lit_chroma(key)) / (saturation > 0.1 ? saturation : 1.0);
    float matte = smoothstep(tolerance, tolerance + softness + 1e-4, apart);

    // Spill is chroma within a wedge around the key's hue. Taking it away as the key's own colour also takes away
    // the light that it added.
    vec2 c = chroma(color.rgb), k = chroma(key);
    float spilt = max(dot(c, k) - 0.75 * abs(c.x * k.y - c.y * k.x), 0.0) / max(dot(k, k), 1e-4);
    vec3 clean = max(color.rgb - spill * spilt * (key - min(key.r, min(key.g, key.b))), 0.0);

    vec2 fit = resolution / vec2(textureSize(background, 0));
    vec4 behind = textureLod(background, 0.5 + (uv - 0.5) * fit / max(fit.x, fit.y), 0.0);
    return behind.a > 0.0 ? over(vec4(clean, matte * color.a), behind) : vec4(clean, matte * color.a);
}
