// One step of Gray and Scott's reaction. Red is the food that has been used up, and green is what grows on it.
#include <postfx/hash.glsl>

uniform sampler2D picture;

vec4 effect(vec4 color, vec2 uv) {
    vec2 a = 0.5 / resolution, b = vec2(a.x, -a.y), here = color.rg;
    vec2 around = 0.25 * (source(uv + a) + source(uv - a) + source(uv + b) + source(uv - b)).rg;
    float light = texture(picture, uv).g, eaten = (1.0 - here.r) * here.g * here.g;
    float feed = 0.037, kill = mix(0.068, 0.058, light);
    vec2 next = here + vec2(0.9, 0.45) * (around - here) + eaten - vec2(feed, feed + kill) * here;
    bool is_seeded = time < 0.1 && random(ivec2(uv * resolution) / 6, 0) < 0.05;
    return vec4(is_seeded ? vec2(0.5, 0.25) : next, 0.0, 1.0);
}
