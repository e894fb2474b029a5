// Linear light, and the radius in texels of the nearest thing in the texel, so that a sharp edge never spreads.
#include <postfx/color.glsl>
#include "depth_of_field_lens.glsl"

uniform int stride;
uniform vec2 frame_size;

vec4 effect(vec4 unused, vec2 uv) {
    vec3 light = vec3(0.0);
    float blur = 1e9, focus = focus_distance();
    for (int n = 0; n < stride * stride; n++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) * stride + ivec2(n % stride, n / stride);
        light += to_linear(finite(source_pixel(pixel)).rgb);
        blur = min(blur, blur_at((vec2(pixel) + 0.5) / frame_size, focus));
    }
    return vec4(min(light / float(stride * stride), 6e4), blur / float(stride));
}
