#include <postfx/color.glsl>
#include <postfx/hash.glsl>

uniform float bleed, wobble, noise, band;  // band: the height of a crease that rolls down the picture
uniform int pattern;

const float LINES = 270.0;

float crease_at(float v) {
    return max(1.0 - abs(v - band) * 30.0, 0.0);
}

vec2 source_uv(vec2 uv) {
    float chance = random(int(uv.y * LINES), pattern), crease = crease_at(uv.y), head_switch = max(1.0 - uv.y * 35.0, 0.0);
    float lines_across = wobble * (chance - 0.5 + 6.0 * crease * crease + 30.0 * head_switch * chance);
    return vec2(clamp(uv.x - lines_across * resolution.y / resolution.x / LINES, 0.0, 1.0), uv.y);
}

vec4 effect(vec4 color, vec2 uv) {
    float line_high = resolution.y / resolution.x / LINES;  // in u
    int line = int(uv.y * LINES);
    float chance = random(line, pattern), crease = crease_at(uv.y);
    vec2 at = source_uv(uv);

    vec2 behind = vec2(line_high * (0.5 + 2.6 * bleed), 0.0);
    vec4 here = source(at);
    vec3 near = source(at - 0.45 * behind).rgb, far = source(at - 1.3 * behind).rgb;
    vec3 smear = 0.5 * (near + far);
    float level = luminance(0.72 * here.rgb + 0.62 * near - 0.34 * far);

    float along = uv.x / line_high * 0.2 + 9.0 * chance;
    float streak = random(ivec2(along, line), pattern), swell = 4.0 * fract(along) * (1.0 - fract(along));
    level += noise * swell * (0.14 * (streak - 0.5) + 1.2 * float(streak > 0.9997 - 0.03 * crease));
    return vec4(level + smear - luminance(smear) + noise * (chance - 0.5) * vec3(0.03, -0.014, 0.045), here.a);
}
