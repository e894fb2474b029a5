#include <postfx/color.glsl>
#include <postfx/hash.glsl>

uniform float threshold, radius;

const int PAIRS = 8;

float largest(vec3 c) {
    return max(c.r, max(c.g, c.b));
}

vec4 effect(vec4 color, vec2 uv) {
    color = finite(color);
    ivec2 pixel = ivec2(uv * resolution);
    // A band is flat, except at its edge. Texture differs from its neighbours on all sides.
    vec3 across = source_pixel(pixel + ivec2(2, 1)).rgb, back = source_pixel(pixel - ivec2(2, 1)).rgb;
    vec3 up = source_pixel(pixel + ivec2(-1, 2)).rgb, down = source_pixel(pixel - ivec2(-1, 2)).rgb;
    vec3 stands_out = abs(color.rgb - clamp(color.rgb, min(across, back), max(across, back)))
        + abs(color.rgb - clamp(color.rgb, min(up, down), max(up, down)));
    float slope = luminance(max(abs(across - back), abs(up - down)));
    float flatness = (1.0 - smoothstep(0.15, 0.45, luminance(stands_out) / (threshold + 1e-6)))
        * (1.0 - smoothstep(0.8, 1.3, slope / (threshold + 1e-6)));

    // Opposite points, whose mean is this one's wherever the picture is a plain slope.
    float angle = 6.2832 * random(pixel, 0), reach = max(radius * resolution.y, 16.0 * radius / 0.05), total = 0.5;
    vec2 way = vec2(cos(angle), sin(angle));
    vec3 sum = vec3(0.0);
    for (int n = 0; n < PAIRS; n++) {
        way = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * way;
        ivec2 offset = ivec2(round(way * reach * (float(n) + 1.0) / float(PAIRS)));
        vec3 a = source_pixel(pixel + offset).rgb - color.rgb, b = source_pixel(pixel - offset).rgb - color.rgb;
        bool is_alike = largest(abs(a + b)) < 1.5 * threshold && largest(max(abs(a), abs(b))) < 2.0 * threshold;
        sum += is_alike ? a + b : vec3(0.0);
        total += is_alike ? 2.0 : 0.0;
    }
    flatness *= smoothstep(4.0, 12.0, total);
    color.rgb += flatness * sum / total;
#ifdef PF_ROUNDS
    color.rgb += flatness * 0.98 / 255.0 * (fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5);  // or the steps would come back
#endif
    return color;
}
