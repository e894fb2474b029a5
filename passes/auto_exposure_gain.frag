#include <postfx/color.glsl>

uniform float level, stops;
uniform int count;

const float SECONDS = 1.1;

vec4 effect(vec4 color, vec2 uv) {
    float sum = 0.0, total = 0.0;
    for (int n = 0; n < count; n++) {
        vec4 reading = source_pixel(ivec2(n, 0));
        float age = min(max(reading.y / SECONDS, float(n) / float(count)), 1.0), weight = (0.1 + age) * (1.0 - age);
        sum += weight * clamp(log2(to_light(vec3(level)).r / reading.x), 0.0, stops);
        total += weight;
    }
    return vec4(exp2(sum / total));
}
