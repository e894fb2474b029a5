// Linear light, and the radius in texels of the nearest thing in the texel, so that a sharp edge never spreads.
#include <postfx/color.glsl>
#include "depth_of_field_lens.glsl"

uniform int stride;
uniform vec2 frame_size;

vec4 effect(vec4 unused, vec2 uv) {
    vec3 light = vec3(0.0);
    float closest = 1e10;
    for (int y = 0; y < stride; y++) {
        for (int x = 0; x < stride; x++) {
            ivec2 pixel = ivec2(gl_FragCoord.xy) * stride + ivec2(x, y);
            light += to_linear(finite(source_pixel(pixel)).rgb);
            closest = min(closest, distance_at(distances, (vec2(pixel) + 0.5) / frame_size));
        }
    }
    return vec4(min(light / float(stride * stride), 6e4), blur_of(closest) / float(stride));
}
