#include <postfx/color.glsl>
#include <postfx/sdf.glsl>

uniform int style, bars;
uniform vec2 position, size;
uniform vec3 color, high_color;
uniform float thickness, shade;
uniform sampler2D sound, levels;

const int BARS = 0, WAVE = 2;

// Distances are in pixels, from the centre of a box of this size.
float to_bar(vec2 p, vec2 box) {
    float room = box.x / float(bars);
    float number = clamp(floor(p.x / room + 0.5 * float(bars)), 0.0, float(bars - 1)) + 0.5;
    float radius = min(0.5 * thickness * room, 0.1 * box.y);
    float reach = textureLod(levels, vec2(number / float(bars), 0.25), 0.0).r * (box.y - 2.0 * radius);
    float middle = style == BARS ? 0.5 * (reach - box.y) + radius : 0.0;
    vec2 centre = vec2(number * room - 0.5 * box.x, middle);
    return sd_box(p - centre, vec2(0.5 * thickness * room - radius, 0.5 * reach)) - radius;
}

vec2 on_wave(float x, vec2 box) {
    x = clamp(x, -0.5, 0.5);
    float taper = 1.0 - smoothstep(0.3, 0.5, abs(x));
    return box * vec2(x, taper * (textureLod(sound, vec2(x + 0.5, 0.75), 0.0).r - 0.5));
}

float to_wave(vec2 p, vec2 box) {
    const float STEP = 1.0 / 256.0;
    float x = (round(p.x / box.x / STEP) - 2.0) * STEP, nearest = 1e6;
    vec2 from = on_wave(x, box);
    for (int n = 1; n <= 4; n++) {
        vec2 to = on_wave(x + float(n) * STEP, box);
        nearest = min(nearest, sd_segment(p, from, to));
        from = to;
    }
    return nearest - max(0.0055 * thickness * min(resolution.y, box.x), 0.5);
}

vec4 effect(vec4 picture, vec2 uv) {
    vec2 box = size * resolution, p = (uv - position) * resolution;
    float d = style == WAVE ? to_wave(p, box) : to_bar(p, box);
    vec3 tint = sqrt(mix(color * color, high_color * high_color, clamp(p.x / box.x + 0.5, 0.0, 1.0)));
    float height = style == BARS ? p.y / box.y + 0.5 : 2.0 * abs(p.y) / box.y;
    tint = mix(tint, vec3(1.0), 0.55 * clamp(height, 0.0, 1.0));
    // The shade is a band across the frame, and goes on to the frame's edge if that is near.
    float side = position.y < 0.35 ? p.y : position.y > 0.65 ? -p.y : abs(p.y);
    picture.rgb *= 1.0 - shade * (1.0 - smoothstep(0.0, 1.3 * box.y, side));
    float cover = sd_fill(d, 1.0);
    return cover > 0.0 ? over(vec4(tint, cover), picture) : picture;
}
