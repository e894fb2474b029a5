#include <postfx/color.glsl>

uniform vec2 grid, size;  // of the frame, in cells and in pixels
uniform int taps;  // along each side

// Drivers round a filtered read differently, and an effect with thresholds would make whole cells of that.
vec4 filtered(vec2 uv) {
    vec2 at = uv * size - 0.5, f = fract(at);
    ivec2 p = ivec2(floor(at));
    return mix(mix(finite(source_pixel(p)), finite(source_pixel(p + ivec2(1, 0))), f.x),
               mix(finite(source_pixel(p + ivec2(0, 1))), finite(source_pixel(p + 1)), f.x), f.y);
}

vec4 effect(vec4 color, vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            sum += premultiply(filtered((floor(gl_FragCoord.xy) + (vec2(x, y) + 0.5) / float(taps)) / grid));
        }
    }
    // An average of bytes often lies just half-way between two levels, where drivers differ too.
    return unpremultiply(sum / float(taps * taps)) + vec4(vec3(1e-5), 0.0);
}
